from pathlib import Path

import pytest
from pydantic import ValidationError

from amr2text.settings.rescoring import AmrlibParser, CommandParser, FolderParser, RescoreSettings


@pytest.mark.parametrize(
    ("given", "parser"),
    [
        ("parser", "parser"),
        (2017, "2017"),
        ({"folder": "ours"}, FolderParser(folder=Path("ours"))),
        ({"amrlib": "theirs"}, AmrlibParser(amrlib=Path("theirs"))),
        ({"command": ["parse", "--beam", 4]}, CommandParser(command=["parse", "--beam", "4"])),
    ],
)
def test_each_kind_of_parser_survives_json(given, parser):
    settings = RescoreSettings(parser=given)
    assert settings == RescoreSettings(parser=parser, smatch="exact")
    assert RescoreSettings.model_validate_json(settings.model_dump_json()) == settings


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"path": "ours"}, "Give a model's name"),
        (["parse"], "Give a model's name"),
        ({"command": "python parse.py"}, "give a list of arguments"),
        ({"command": []}, "at least 1 item"),
        ({"command": ["parse"], "timeout": 0}, "greater than 0"),
        ({"folder": "ours", "amrlib": "theirs"}, "Extra inputs"),
    ],
)
def test_a_mistake_gets_one_message(given, message):
    with pytest.raises(ValidationError, match=message) as caught:
        RescoreSettings(parser=given)
    assert caught.value.error_count() == 1
