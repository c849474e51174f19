# For `snakemake --sdm conda`. The versions are those of requirements.txt, which `make` installs.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - accelerate==1.16.0
      - anyascii==0.3.3
      - filelock==4.7.0
      - huggingface_hub==2.9.0
      - Jinja2==3.1.6
      - numpy==2.4.6
      - peft==0.22.0
      - Penman==1.3.1
      - pooch==1.9.0
      - pyarrow==27.0.0
      - pydantic==2.14.4
      - PyYAML==6.0.5
      - rich==15.0.0
      - sacrebleu==2.6.0
      - safetensors==0.8.0
      - scipy==1.17.1
      - smatch==1.0.4
      - tokenizers==0.23.3
      - torch==2.13.0
      - tqdm==4.70.2
      - transformers==5.27.1
