"""What users can get wrong."""


class UserError(Exception):
    """A fault in the user's input or setup.

    The message says where, what, and what to do. Every front shows it without a traceback.
    """
