"""One test for each promise of docs/page.md."""

import http.client
import json
import resource
import signal
import socket
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import pytest
from playwright.sync_api import expect

LINES = [f"{i % 5}.5,{i // 5 * 10}," for i in range(20)]


def serve(lab, lines=LINES, **more):
    lab.write("t.csv", "\n".join(["sand,water,y", *lines]))
    return lab.serve("t.csv", "-t", "y", **more)


def show_all(page, address):
    page.goto(address + "#results")
    page.get_by_label("Show").select_option("All rows")
    expect(page.get_by_label("y, row 2", exact=True)).to_be_visible()


def enter(page, row, text):
    cell = page.get_by_label(f"y, row {row}", exact=True)
    cell.fill(text)
    cell.press("Enter")
    return cell.locator("..")


def request(lab, path, method="GET", body=None, **headers):
    address = urlsplit(lab.address)
    connection = http.client.HTTPConnection(address.netloc)
    connection.request(method, path if path[:1] == "/" else address.path + path, body, headers)
    with connection.getresponse() as reply:
        return reply.status, reply.read(), reply.headers


def test_a_saved_result_survives_a_kill(lab, page):
    show_all(page, serve(lab))
    expect(enter(page, 3, "<0.1")).to_have_text("Saved")
    lab.server.kill()
    lab.server.wait()
    page.goto(lab.serve("t.csv") + "#results")
    expect(page.get_by_label("y, row 3", exact=True)).to_have_value("<0.1")


def test_a_full_disk_is_reported_and_the_result_is_kept(lab, page):
    address = serve(lab, preexec_fn=lambda: signal.signal(signal.SIGXFSZ, signal.SIG_IGN))
    show_all(page, address)
    expect(enter(page, 2, "4")).to_have_text("Saved")
    before = lab.read("t.labels.csv")
    resource.prlimit(lab.server.pid, resource.RLIMIT_FSIZE, (len(before), -1))
    expect(enter(page, 3, "5")).to_contain_text("Not saved")
    expect(page.get_by_role("alert")).to_contain_text("cannot be written")
    assert lab.read("t.labels.csv") == before
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    expect(page.get_by_text("y: 5, for sand: 1.5")).to_be_visible()
    resource.prlimit(lab.server.pid, resource.RLIMIT_FSIZE, (-1, -1))
    page.get_by_role("button", name="Try again").first.click()
    expect(page.get_by_label("y, row 3", exact=True)).to_have_value("5")


def test_a_second_tab_overwrites_nothing(lab, page):
    other = page.context.new_page()
    address = serve(lab)
    for tab in (page, other):
        show_all(tab, address)
    expect(enter(page, 2, "4")).to_have_text("Saved")
    expect(enter(other, 3, "6")).to_have_text("Saved")
    expect(enter(other, 2, "5")).to_contain_text("was given 4 meanwhile")
    assert lab.read("t.labels.csv").splitlines() == ["sand,water,y", "0.5,0,4", "1.5,0,6"]


def test_a_sorted_sheet_moves_no_result(lab, page, audit):
    show_all(page, serve(lab))
    expect(enter(page, 2, "4")).to_have_text("Saved")
    # The sheet is reversed and gains a column, and the row of the first result is edited.
    lines = [f"{line},{i % 3}.25" for i, line in enumerate(["0.6,0,", *LINES[1:]])]
    edited = "\n".join(["sand,water,y,heat", *reversed(lines)])
    lab.write("t.csv", edited)
    expect(enter(page, 3, "6")).to_have_text("Saved")
    page.reload()
    expect(page.get_by_label("y, row 20", exact=True)).to_have_value("6")
    expect(page.locator("tbody input")).to_have_count(1)
    card = page.locator(".card", has_text="sand: 0.5, water: 0, y: 4")
    card.get_by_label("Find").fill("0.6")
    card.get_by_label("Find").press("Enter")
    expect(card.get_by_role("button", name="Put it on row 21")).to_be_visible()
    audit("unplaced")
    card.get_by_role("button", name="Put it on row 21").click()
    expect(page.get_by_label("y, row 21", exact=True)).to_have_value("4")
    predicted = lab.run("predict", "t.csv", "-t", "y", "--labels", "t.labels.csv").splitlines()
    assert [line.split(",")[5] for line in predicted[-2:]] == ["6", "4"]
    assert lab.read("t.csv") == edited


def test_strangers_are_refused(lab):
    port = urlsplit(serve(lab)).port
    body = json.dumps({"action": "start"})
    assert request(lab, "api", "POST", body, Origin=f"http://127.0.0.1:{port}")[0] == 200
    assert "default-src 'none'" in request(lab, "")[2]["content-security-policy"]
    for path in ["/", "/api", "/app.js", f"/{'0' * 32}/"]:
        assert request(lab, path)[0] == 403
    for header in [{"Host": f"example.com:{port}"}, {"Origin": "http://example.com"}]:
        assert request(lab, "api", "POST", body, **header)[0] == 403
    listening = [line.split()[1] for line in Path("/proc/net/tcp").read_text().splitlines()]
    loopback = f"{socket.htonl(0x7F000001):08X}:{port:04X}"
    assert {own for own in listening if own.endswith(f":{port:04X}")} == {loopback}


def test_cells_stay_text(lab, page):
    markup = "<img src=x onerror=document.title=1>"
    lines = [f"{i}.5,{[markup, 'plain'][i % 2]},{i * i if i < 12 else ''}" for i in range(20)]
    address = serve(lab, lines)
    for screen in ["setup", "batch", "results", "standing", "predictions"]:
        page.goto(f"{address}#{screen}")
        expect(page.get_by_text(markup).first).to_be_visible()
        expect(page.locator("img:not(.plot)")).to_have_count(0)


@pytest.mark.parametrize(
    ("cell", "status"),
    [("a.png", 200), ("unnamed.png", 404), ("../out.png", 404), ("link.png", 404), ("a.svg", 404)],
)
def test_only_named_media_is_served(lab, cell, status):
    for name in ["a.png", "unnamed.png", "../out.png", "a.svg"]:
        lab.write(name, "bytes")
    (lab.folder / "link.png").symlink_to("../out.png")
    named = ["a.png", "../out.png", "link.png", "a.svg"]
    serve(lab, [f"{i}.5,{name}," for i, name in enumerate(named)])
    query = {"request": json.dumps({"project": "t.csv", "action": "media", "cell": cell})}
    assert request(lab, f"media?{urlencode(query)}")[0] == status


def test_a_dropped_file_overwrites_nothing(lab):
    lab.write("t.csv", "mine")
    lab.write("t-2.labels.csv", "mine")
    lab.serve()
    assert b"t-3.csv" in request(lab, "upload?name=t.csv", "POST", "a,y\n1,\n")[1]
    assert b"short name" in request(lab, "upload?name=../t.csv", "POST", "a,y\n1,\n")[1]
    assert request(lab, "upload?name=big.csv", "POST", **{"Content-Length": "200000001"})[0] == 413
    assert [lab.read("t.csv"), lab.read("t-2.labels.csv")] == ["mine", "mine"]


def test_a_screen_does_not_grow_with_the_table(lab):
    sizes = []
    for rows in (200, 20_000):
        serve(lab, [f"{i % 97}.5,{i % 89}.5,{i if i < 20 else ''}" for i in range(rows)])
        replies = [lab.ask(action, query={}) for action in ("overview", "results", "predictions")]
        sizes.append(sum(len(json.dumps(reply["value"])) for reply in replies))
        lab.server.kill()
        lab.server.wait()
    assert sizes[1] < 1.2 * sizes[0]
