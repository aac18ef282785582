"""The page can be installed on a home screen."""

import io

from PIL import Image

from tests.support.browser import open_page


def test_chromium_reads_a_manifest_with_the_sites_name_and_real_icons(browser, site):
    server = site.serve()
    server.admin().patch("/service", name='Zoë\'s "Club"')
    page = open_page(browser, server)
    page.goto("/")
    read = page.context.new_cdp_session(page).send("Page.getAppManifest")
    assert (read["errors"], page.errors) == ([], [])
    assert (read["manifest"]["name"], read["manifest"]["display"]) == ('Zoë\'s "Club"', "kStandalone")
    icons = page.request.get(read["url"]).json()["icons"]
    sizes = ["{}x{}".format(*Image.open(io.BytesIO(page.request.get(icon["src"]).body())).size) for icon in icons]
    assert sizes == [icon["sizes"] for icon in icons]
    assert set(sizes) == {"192x192", "512x512"}
