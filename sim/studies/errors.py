"""What is raised for a study that cannot go on."""


class StudyError(ValueError):
    """A study that cannot begin or go on. The message names the cause, and no battle is lost."""
