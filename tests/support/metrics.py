from prometheus_client.parser import text_string_to_metric_families


def samples(response):
    """The values in an answer of /metrics, by name, or by name and labels' values where there are labels."""
    assert response.status_code == 200, response.text
    found = [each for family in text_string_to_metric_families(response.text) for each in family.samples]
    return {(each.name, *each.labels.values()) if each.labels else each.name: each.value for each in found}
