"""The `tagmend` command."""

import gc
import os
import signal
import sys

# Listed here, so that the help needs neither Django nor a home folder.
COMMANDS = {
    "serve": "Run the web server and a worker",
    "import": "Add a file of utterances to a project",
    "scan": "Find the likely label errors of a project, and queue them for review",
    "train": "Train a model on the original or the current labels",
    "report": "Show precision, recall and F1 before and after review",
    "predict": "Tag the lines of a text file",
    "model": "List, promote, roll back or export models, or pre-label with one",
    "export": "Write a project's labels to a file",
    "labelstudio": "Pull labels from Label Studio, push review items to it, pull verdicts back",
    "find": "List the likeliest label errors of a file, with no project",
    "insights": "Find casual talk, concepts, intents and categories in calls",
    "adduser": "Give a user a role in a project",
    "token": "Print a new API token for a user, or revoke tokens",
    "worker": "Run a worker alone",
    "backup": "Write projects, with their history and models, to one file",
    "restore": "Add the projects of a backup to this installation",
    "prune": "Remove the files of a project's old scans and training stages",
    "erase": "Remove one call from a project, with its history",
    "delete": "Remove a project, with all its files",
}


def main() -> None:
    if sys.argv[1:] in ([], ["-h"], ["--help"], ["help"]):
        width = max(map(len, COMMANDS))
        lines = "".join(f"  {name:{width}}  {summary}\n" for name, summary in COMMANDS.items())
        sys.stdout.write(
            f"usage: tagmend COMMAND [options]\n\n{lines}\n"
            "`tagmend COMMAND --help` lists a command's options.\n"
        )
        return
    if sys.argv[1:] in (["--version"], ["version"]):
        from importlib.metadata import version

        sys.stdout.write(f"{version('tagmend')}\n")
        return
    # Starting up and importing make many objects and few cycles. This saves a tenth of the time.
    gc.set_threshold(50_000)
    os.environ["DJANGO_SETTINGS_MODULE"] = "annotator.settings"
    from django.core.management import execute_from_command_line

    # SIGTERM stops a command as Ctrl-C does, with the same clean-up.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        execute_from_command_line(["tagmend", *sys.argv[1:]])
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        # The reader has gone, as `head` does. Exiting normally would try to flush again.
        os._exit(141)
