import json
import sys

Object = dict[str, object]


def merge(base: Object, changes: Object, path: str, removed: list[str]) -> Object:
    merged = dict(base)
    for key, value in changes.items():
        if value is None:
            if key in merged:
                del merged[key]
                removed.append(path + key)
        elif isinstance(value, dict) and isinstance(old := merged.get(key), dict):
            merged[key] = merge(old, value, f"{path}{key}.", removed)
        else:
            merged[key] = value
    return merged


def answer(base: object, changes: object) -> Object:
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return {"error": "not an object"}
    removed: list[str] = []
    merged = merge(base, changes, "", removed)
    return {"merged": merged, "removed": sorted(removed)}


for line in sys.stdin:
    print(json.dumps(answer(**json.loads(line))))
