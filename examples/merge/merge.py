import json
import sys


def merge(base, changes, path, removed):
    merged = dict(base)
    for key, value in changes.items():
        if value is None:
            if key in merged:
                del merged[key]
                removed.append(path + key)
        elif isinstance(value, dict) and isinstance(merged.get(key), dict):
            merged[key] = merge(merged[key], value, f"{path}{key}.", removed)
        else:
            merged[key] = value
    return merged


def answer(base, changes):
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return {"error": "not an object"}
    removed = []
    merged = merge(base, changes, "", removed)
    return {"merged": merged, "removed": sorted(removed)}


for line in sys.stdin:
    print(json.dumps(answer(**json.loads(line))))
