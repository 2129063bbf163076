"""Reads planned edits of Django, one a line, and prints the problems that each would add.

A problem is a pyflakes error, a module or imported name that does not load, or a call that does not fit its function.
"""
import ast, compileall, importlib, inspect, json, os, re, sys, warnings
import asyncio, decimal, email.message, logging.config, unittest  # Loaded once, not in each fork.
from pathlib import Path

from pyflakes.checker import Checker

ROOT = Path(sys.argv[1])
APPS = "admin auth contenttypes flatpages messages redirects sessions sites staticfiles".split()
ERRORS = ("UndefinedName", "UndefinedLocal", "UndefinedExport", "DuplicateArgument", "ReturnOutsideFunction", "YieldOutsideFunction")


def problems_in(path):
    source = path.read_text()
    compile(source, str(path), "exec")
    tree = ast.parse(source)
    yield from (f"{type(m).__name__} {m.message_args[:1]}" for m in Checker(tree, str(path)).messages if type(m).__name__ in ERRORS)
    parts = path.relative_to(ROOT.parent).with_suffix("").parts
    scope = vars(importlib.import_module(".".join(parts).removesuffix(".__init__")))
    for node in ast.walk(tree):
        try:
            if isinstance(node, (ast.Import, ast.ImportFrom)):
                exec(ast.unparse(node), dict(scope))
            elif isinstance(node, ast.Call) and re.fullmatch(r"[\w.]+", ast.unparse(node.func)):
                check_call(node, scope)
        except Exception as error:
            yield f"{type(error).__name__} {str(error)[:80]}"


def check_call(call, scope):
    first, *members = ast.unparse(call.func).split(".")
    value = scope.get(first)
    for member in members:
        value = getattr(value, member) if inspect.ismodule(value) else None
    spreads = any(isinstance(a, ast.Starred) for a in call.args) or any(k.arg is None for k in call.keywords)
    if inspect.isfunction(value) and not spreads:
        inspect.signature(value).bind(*call.args, **{k.arg: k for k in call.keywords})


def in_fork(work):
    """Each run imports Django anew."""
    reader, writer = os.pipe()
    if os.fork() == 0:
        os.dup2(2, 1)
        os.write(writer, json.dumps(work()).encode())
        os._exit(0)
    os.close(writer)
    with os.fdopen(reader) as pipe:
        result = json.loads(pipe.read())
    os.wait()
    return result


def problems(paths):
    found = {}
    for path in [None, *paths]:
        try:
            if path:
                found[path] = list(problems_in(Path(path))) if os.path.exists(path) else []
            else:
                importlib.import_module("django.conf").settings.configure(SECRET_KEY="x", INSTALLED_APPS=[f"django.contrib.{app}" for app in APPS])
                importlib.import_module("django").setup()
        except BaseException as error:
            found[path or "setup"] = [f"{type(error).__name__} {str(error)[:80]}"]
    return found


def put(path, text):
    if text is None:
        path.unlink()
    else:
        path.write_bytes(text.encode())


warnings.simplefilter("ignore")
compileall.compile_dir(ROOT, quiet=2)
sys.dont_write_bytecode = True
for line in sys.stdin:
    request = json.loads(line)
    suspects = request["suspects"]
    saved = {Path(p): (Path(p).read_bytes().decode(), os.stat(p)) if os.path.exists(p) else (None, None) for p in request["files"]}
    for path, text in request["files"].items():
        put(Path(path), text)
    after = in_fork(lambda: problems(suspects))
    for path, (text, stats) in saved.items():
        put(path, text)
        if stats:
            os.utime(path, ns=(stats.st_atime_ns, stats.st_mtime_ns))
    # The same files in the same order, since what a failed import leaves behind affects the next.
    baseline = in_fork(lambda: problems(suspects)) if any(after.values()) else {}
    assert "setup" not in baseline, baseline["setup"]
    # An old problem, such as a missing database driver, may move with its code or spread to a new importer.
    old = {problem for path in suspects for problem in baseline.get(path, [])}
    new = [f"{path}: {problem}" for path, found in after.items() for problem in found if problem not in old]
    # Django's optional native libraries are not installed, and any module that joins their packages meets that.
    print(json.dumps([problem for problem in new if not re.search(r"Could not find the (GEOS|GDAL) library|No module named .psycopg2", problem)]), flush=True)
