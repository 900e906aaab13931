"""Usage: chores.py SECONDS. Keeps many parts of CPython busy for that much CPU time."""
import ast
import collections
import difflib
import inspect
import json
import pickle
import re
import sys
import time
import zlib

source = inspect.getsource(difflib)
while time.process_time() < float(sys.argv[1]):
    tree = ast.parse(source)
    compile(tree, "difflib", "exec")
    words = collections.Counter(re.findall(r"\w+", ast.dump(tree)))
    ranked = json.loads(json.dumps(sorted(words.items(), key=lambda pair: (-pair[1], pair[0]))))
    pickle.loads(zlib.decompress(zlib.compress(pickle.dumps(ranked))))
    difflib.get_close_matches("sequence", words)
