"""What a newer OpenAPI document takes away from a client that was made from an older one."""

_UPPER_BOUNDS = ("maximum", "maxLength", "maxItems")
_LOWER_BOUNDS = ("minimum", "minLength")


class Document:
    def __init__(self, content):
        self.content = content
        self.operations = {
            f"{method.upper()} {path}": operation
            for path, methods in content["paths"].items()
            for method, operation in methods.items()
        }

    def resolve(self, part):
        while "$ref" in part:
            *_, section, name = part["$ref"].split("/")
            part = self.content["components"][section][name]
        return part

    def forms(self, schema):
        """The alternatives that a schema allows, each of one type."""
        schema = self.resolve(schema)
        if "x-extensible-enum" in schema:
            return [{"type": "string", "enum": schema["x-extensible-enum"], "open": True}]
        for word in ("oneOf", "anyOf", "allOf"):
            if word in schema and "type" not in schema:
                return [form for each in schema[word] for form in self.forms(each)]
        kinds = schema.get("type", "string" if "enum" in schema else "any")
        return [schema | {"type": kind} for kind in ([kinds] if isinstance(kinds, str) else kinds)]

    def tag(self, form):
        """What tells an event from the others."""
        return tuple(self.resolve(form.get("properties", {}).get("type", {})).get("enum", ()))


class Comparison:
    def __init__(self, old, new):
        self.old, self.new = Document(old), Document(new)
        self._seen = set()

    def breaks(self):
        for name in self.old.content["components"]["schemas"].keys() - self.new.content["components"]["schemas"].keys():
            yield f"the type {name} is gone"
        for route, old in self.old.operations.items():
            if (new := self.new.operations.get(route)) is None:
                yield f"{route} is gone"
                continue
            if (old["operationId"], old["tags"]) != (new["operationId"], new["tags"]):
                yield f"{route} is renamed"
            yield from (f"{route} no longer takes {way}" for way in old["security"] if way not in new["security"])
            yield from self._input(route, _parameters(old), _parameters(new))
            yield from self._input(f"{route} body", _body(old), _body(new))
            for status, answer in old["responses"].items():
                now = self.new.resolve(new["responses"].get(status, {})).get("content", {})
                # Streams and CSV were typed only as text, and tests of their own hold their form.
                typed = {kind: content for kind, content in answer.get("content", {}).items() if "json" in kind}
                if status not in new["responses"] or typed.keys() - now.keys():
                    yield f"{route} no longer answers {status} so"
                else:
                    for kind, content in typed.items():
                        yield from self._output(f"{route} {status}", content["schema"], now[kind]["schema"])

    def _input(self, where, old, new):
        """All that could be sent still can."""
        for was in self.old.forms(old):
            candidates = [form for form in self.new.forms(new) if form["type"] in (was["type"], "any")]
            faults = [list(self._narrowings(where, was, now)) for now in candidates]
            yield from min(faults, key=len, default=[f"{where} no longer takes {was['type']}"])

    def _narrowings(self, where, was, now):
        yield from (
            f"{where}.{name} is now required" for name in {*now.get("required", ())} - {*was.get("required", ())}
        )
        tighter = [word for word in _UPPER_BOUNDS if word in now and now[word] < was.get(word, float("inf"))]
        tighter += [word for word in _LOWER_BOUNDS if word in now and now[word] > was.get(word, -float("inf"))]
        if tighter or ("enum" in now and not {*was.get("enum", [None])} <= {*now["enum"]}):
            yield f"{where} takes fewer values"
        if "items" in was:
            yield from self._input(f"{where}[]", was["items"], now["items"])
        for name, field in was.get("properties", {}).items():
            if name in now.get("properties", {}):
                yield from self._input(f"{where}.{name}", field, now["properties"][name])
            else:
                yield f"{where}.{name} is gone"

    def _output(self, where, old, new):
        """All that can be answered fits the old type, and no field is lost."""
        if (pair := (str(old), str(new))) in self._seen:
            return
        self._seen.add(pair)
        before, after = self.old.forms(old), self.new.forms(new)
        kinds = {form["type"] for form in before}
        if "any" not in kinds:
            yield from (f"{where} can now be {kind}" for kind in {form["type"] for form in after} - kinds)
        for was in before:
            same = [now for now in after if (now["type"], self.new.tag(now)) == (was["type"], self.old.tag(was))]
            for name in was.get("properties", {}).keys() - {name for now in same for name in now.get("properties", ())}:
                yield f"{where}.{name} is gone"
            for now in same:
                yield from self._widenings(where, was, now)

    def _widenings(self, where, was, now):
        yield from (
            f"{where}.{name} may be missing" for name in {*was.get("required", ())} - {*now.get("required", ())}
        )
        if "enum" in was and "open" not in was and not {*now.get("enum", [None])} <= {*was["enum"]}:
            yield f"{where} has values that a released client refuses"
        if "items" in was:
            yield from self._output(f"{where}[]", was["items"], now["items"])
        for name in was.get("properties", {}).keys() & now.get("properties", {}).keys():
            yield from self._output(f"{where}.{name}", was["properties"][name], now["properties"][name])


def _parameters(operation):
    given = {f"{each['in']} {each['name']}": each for each in operation.get("parameters", ())}
    required = [name for name, each in given.items() if each.get("required")]
    return {
        "type": "object",
        "properties": {name: each["schema"] for name, each in given.items()},
        "required": required,
    }


def _body(operation):
    content = operation.get("requestBody", {}).get("content", {})
    return content.get("application/json", {"schema": {"type": "object"}})["schema"]
