"""Submitting a page's form as a browser would."""

from html.parser import HTMLParser


class _Fields(HTMLParser):
    def __init__(self):
        super().__init__()
        self.values, self._select = {}, None

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "select":
            self._select = given.get("name")
        elif tag == "option" and "selected" in given:
            self.values[self._select] = given["value"]
        elif tag == "input" and given.get("type") == "checkbox":
            if "checked" in given:
                self.values[given["name"]] = given.get("value", "on")
        elif tag == "input" and "name" in given and given.get("type") != "submit":
            self.values[given["name"]] = given.get("value") or ""


def form_values(page):
    assert page.status_code == 200, page.content
    fields = _Fields()
    fields.feed(page.text)
    return fields.values


def submit(client, url, shown=None, **changes):
    """Change some fields of the form at `url` and send it. None unticks a box."""
    values = (shown or form_values(client.get(url))) | changes
    return client.post(url, {name: value for name, value in values.items() if value is not None})
