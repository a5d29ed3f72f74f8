from . import _command_line

if __name__ == "__main__":
    _command_line()
