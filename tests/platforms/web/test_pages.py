"""What the web device sees of a page, and what its actions do there."""

import pytest

from benchmark.data import load_web
from benchmark.devices import WebPlatform, check_platform
from benchmark.interaction import Action
from benchmark.platforms.device import resolve_target
from tests.platforms.web.sites import NOTES, SHOP, do, labels, opened, page_of, widget, write

pytestmark = pytest.mark.browser

SAY = """<p id="said">Silence</p><script>say = (text) => (said.textContent = text)</script>"""
WIDGETS = """
<label for="mail">Your email</label> <input id="mail" type="email" placeholder="you@example.org" required>
<input type="password" aria-label="Secret"> <input type="date" aria-label="Day"> <button disabled>Off</button>
<label><input type="checkbox" style="display: none"> Agree</label> <a href="/next?x=1">Next</a>
<span>Plain</span> <a href="https://elsewhere.invalid/">Away</a> <p>Changed from <b>one</b> to <b>two</b></p>
<button style="display: none">Absent</button> <button style="visibility: hidden">Invisible</button>
<div style="position: relative"><button>Covered</button><div style="position: absolute; inset: 0"></div></div>
<select aria-label="Size" onchange="say(this.selectedIndex)"><option value="">Small<option value="">Large</select>
<div style="height: 60px; overflow: auto"><p style="height: 50px">Top</p><button>Inner end</button></div>
<div style="height: 700px"></div> <button onclick="this.append(' pressed')">Page end</button>"""
CONTROLS = {
    "listener": """<span id="it">Use</span><script>
        it.addEventListener("click", () => setTimeout(() => fetch("./").then(() => say("used")), 200))</script>""",
    "shadow root": """<div id="host"></div><script>root = host.attachShadow({mode: "closed"});
        root.innerHTML = "<button>Use</button>"; root.firstChild.onclick = () => say("used")</script>""",
    "frame": """<iframe srcdoc="<button onclick='top.say(&quot;used&quot;)'>Use</button>"></iframe>""",
    "sandboxed frame": """<iframe sandbox="allow-scripts" style="margin: 50px"
        srcdoc="<button onclick='this.textContent = &quot;used&quot;'>Use</button>"></iframe>""",
    "image map": """<img src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>" width="200" height="99"
        usemap="#m"><map name="m"><area shape="circle" coords="150,50,9" alt="Use"
        href="javascript:void say('used')">""",
    "double click": """<span ondblclick="say('used')">Use</span>""",
    "drawn checkbox": """<style>label::before {content: ""; position: absolute; width: 20px; height: 20px}</style>
        <input type="checkbox" id="box" hidden onchange="say('used')"><label for="box" title="Use"></label>""",
    "hover menu": """<style>li p {display: none} li:hover p {display: block}</style><li>Use<p>used</p></li>""",
    "file field": """<input type="file" aria-label="Use" onchange="files[0].size && say('used')">""",
    "dialogs": """<button onclick="alert(1); confirm(2) && prompt(3) && say('used')">Use</button>""",
    "transition": """<button style="transition: opacity 1.5s" onclick="style.opacity = 0.5"
        ontransitionend="say('used')">Use</button>""",
    "canvas loop that changes the page": """<canvas id="art"></canvas><button onclick="draw(20)">Use</button><script>
        draw = (left) => { art.getContext("2d").clearRect(0, 0, 9, 9); say(left || "used");
        if (left) requestAnimationFrame(() => draw(left - 1)) }</script>""",
    "quiet jQuery animation": """<button onclick="jQuery.timers.push(1); run(15)">Use</button>
        <script>jQuery = {timers: []};
        run = (n) => n ? requestAnimationFrame(() => run(n - 1)) : jQuery.timers.pop() && say("used")</script>""",
    "cancelled frame": """<button onclick="say('used'); cancelAnimationFrame(requestAnimationFrame(() => say('no')))"
        >Use</button>""",
    "animation": """<style>@keyframes fade {to {opacity: 0}}</style>
        <button onclick="style.animation = 'fade 1s'" onanimationend="say('used')">Use</button>""",
    "clipboard": """<button onclick="navigator.clipboard.writeText('x').then(() => say('used'))">Use</button>""",
    "WebGL": """<button onclick="document.createElement('canvas').getContext('webgl') && say('used')">Use</button>""",
    "blank pop-up": """<button
        onclick="w = window.open(''); w.document.write('x'); w.close(); say('used')">Use</button>""",
}
PAGES = {
    "widgets.html": WIDGETS,
    **{f"control{at}.html": html for at, html in enumerate(CONTROLS.values())},
    "keys.html": """<input aria-label="Word" onkeyup="say(event.key + value.length)">
        <script>onkeydown = (event) => void (event.ctrlKey && say("Control " + event.key))</script>""",
    "drag.html": """<p draggable="true">Card</p><p ondragover="return false" ondrop="say('dropped')">Bin</p>""",
    "late.html": """<script>setTimeout(() => say("late"), 900)</script>""",
    "random.html": """<script>say(Math.random())</script>""",
    "popups.html": """<a href="popup.html" target="_blank">Tab</a>
        <button onclick="window.open('popup.html')">Window</button>
        <a href="big.zip" target="_blank">Archive</a> <a href="big.zip" download>Download</a>
        <a href="missing.html">Missing</a> <script>onbeforeunload = (event) => event.preventDefault()</script>""",
    "popup.html": """<button onclick="opener.say('picked'); window.close()">Pick</button>""",
    "address.html": """<script>say(`Share ${location.href}`)</script>""",
    "tooltip.html": """<a id="it" href="tooltip.html?again">Again</a>
        <script>setTimeout(() => (it.onmouseenter = () => say(`Over ${location.search}`)), 200)</script>""",
    "frames.html": """<a href="popup.html" target="pane">Fill</a><iframe name="pane"></iframe>""",
    "chart.html": """<canvas id="art"></canvas><script>draw = (left) => { art.getContext("2d").clearRect(0, 0, 9, 9);
        left ? requestAnimationFrame(() => draw(left - 1)) : say("drawn") }; draw(6)</script>""",
    "restless.html": """<a href="popup.html">On</a><script>setInterval(() => fetch(`?${Date.now()}`), 15)</script>""",
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    files = {name: f"<!doctype html>{SAY}{html}" for name, html in PAGES.items()}
    with opened(write(tmp_path_factory.mktemp("site"), files | {"index.html": "Start", "big.zip": "PK"})) as device:
        yield device


@pytest.fixture
def on(site):
    def visit(name):
        site.visit(f"{site.server.origin}/{name}")
        return site

    yield visit
    assert site.crashes() == []


def test_the_controls_are_those_that_a_person_can_use(on):
    controls = {one.label: one.role for one in on("widgets.html").observe().usable if one.takes_taps}
    textboxes = dict.fromkeys(("Your email", "Secret", "Day"), "textbox")
    assert controls == {**textboxes, "Agree": "checkbox", "Next": "link", "Small": "select"}


def test_a_field_tells_its_constraints(on):
    mail = widget(on("widgets.html"), "you@example.org")
    assert (mail.input_type, mail.constraints) == ("email", (("required", ""),))


def test_a_field_tells_why_its_value_is_refused(on):
    do(device := on("widgets.html"), "Your email", "input", text="nobody")
    assert "'@'" in widget(device, "nobody").validation_message


def test_a_link_tells_its_target(on):
    assert widget(on("widgets.html"), "Next").href == "/next?x=1"


def test_a_state_tells_its_url(on):
    assert on("widgets.html?page=2").observe().url == "/widgets.html?page=2"


def test_a_pages_text_leaves_out_the_port_that_changes_with_each_episode(on):
    assert labels(on("address.html")) == ["Share /address.html"]


def test_inline_text_keeps_its_order(on):
    assert "Changed from one to two" in labels(on("widgets.html"))


@pytest.mark.parametrize(("label", "text"), [("Your email", "né@x.org"), ("Day", "2024-05-06"), ("Your email", "")])
def test_typing_replaces_a_fields_text(on, label, text):
    do(device := on("widgets.html"), "Your email", "input", text="old")
    do(device, label, "input", text=text)
    assert widget(device, label).text == text


def test_a_select_box_opens_as_a_list(on):
    assert do(device := on("widgets.html"), "Size") == ["Small", "Large"]
    assert "1" in do(device, "Large")


def test_back_closes_a_select_box(on):
    do(device := on("widgets.html"), "Size")
    assert "Silence" in do(device, "", "back")


def test_input_chooses_an_option_in_one_step(on):
    assert "1" in do(on("widgets.html"), "Size", "input", text="Large")


def test_a_scroll_moves_the_box_that_it_is_in(on):
    device = on("widgets.html")
    device.act(Action("scroll", device.observe().widgets[widget(device, "Top").parent], direction="down"))
    assert {"Inner end", "Page end"} & set(labels(device)) == {"Inner end"}


def test_the_controls_that_scrolling_would_show_are_listed(on):
    assert [one.label for one in on("widgets.html").observe().offscreen] == ["Inner end", "Page end"]


def test_an_action_on_a_control_off_the_screen_scrolls_to_it(on):
    device = on("widgets.html")
    device.act(resolve_target(Action("tap", device.observe().offscreen[-1]), device.observe()))
    assert "Page end pressed" in labels(device)


def test_a_screenshot_has_the_size_of_the_state(on):
    assert on("widgets.html").screenshot().size == on("widgets.html").observe().size == (1280, 720)


@pytest.mark.parametrize("number", range(len(CONTROLS)), ids=list(CONTROLS))
def test_a_tap_uses_the_control(on, number):
    device = on(f"control{number}.html")
    assert widget(device, "Use").takes_taps
    assert "used" in do(device, "Use")


@pytest.mark.parametrize("text", ["plum", "x" * 99 + "m"])
def test_typing_fires_key_events(on, text):
    assert f"m{len(text)}" in do(on("keys.html"), "Word", "input", text=text)


def test_text_is_typed_at_the_focus(on):
    do(device := on("keys.html"), "Word")
    assert "b2" in do(device, "", "input", text="ab")


def test_a_key_is_pressed_by_its_name(on):
    assert "Control k" in do(on("keys.html"), "", "key", text="Control+k")


def test_a_drag_drops_what_is_draggable(on):
    device = on("drag.html")
    start, end = (device.observe().centre(widget(device, label)) for label in ("Card", "Bin"))
    assert "dropped" in do(device, "", "drag", point=start, end=end)


def test_waiting_reads_the_page_again(on):
    device = on("late.html")
    assert ["late"] in [do(device, "", "wait") for _ in range(3)]


def test_a_loop_that_only_redraws_a_canvas_runs_to_its_end(on):
    device = on("chart.html")
    assert any("drawn" in do(device, "", "wait") for _ in range(10))


def test_an_id_that_holds_the_time_is_numbered_in_order(tmp_path):
    html = "<button>A</button><button>B</button><button id='isbn-9780141036144'>C</button>"
    script = "<script>[0, 1].map((at) => (document.body.children[at].id = `field_7${Date.now() + at}`))</script>"
    with opened(write(tmp_path, {"index.html": html + script})) as device:
        assert [widget(device, label).resource_id for label in "ABC"] == ["field_1", "field_2", "isbn-9780141036144"]


def test_a_page_that_loads_under_the_mouse_hears_of_it_once_it_is_ready(on):
    assert "Over ?again" in do(on("tooltip.html"), "Again")


def test_each_load_draws_other_random_numbers(on):
    assert len({labels(on("random.html"))[0] for _ in range(3)}) == 3


def test_a_seed_repeats_the_random_numbers(tmp_path):
    def draws():
        with opened(write(tmp_path, {"index.html": SAY + PAGES["random.html"]})) as device:
            return labels(device), device.restart() or labels(device)

    assert draws() == draws()


@pytest.mark.parametrize("label", ["Tab", "Window"])
def test_back_returns_from_a_pop_up(on, label):
    do(device := on("popups.html"), label)
    assert page_of(device) == "popup.html"
    assert "Window" in do(device, "", "back")


def test_a_pop_up_reaches_its_opener(on):
    do(device := on("popups.html"), "Window")
    assert "picked" in do(device, "Pick")


@pytest.mark.parametrize("label", ["Archive", "Download"])
def test_a_download_leaves_the_page_as_it_was(on, label):
    assert "Window" in do(on("popups.html"), label)


def test_an_error_page_is_no_page_of_the_app(on):
    do(device := on("popups.html"), "Missing")
    assert page_of(device) == "(HTTP 404)"


def test_a_link_fills_the_frame_that_it_targets(on):
    do(device := on("frames.html"), "Fill")
    assert [name.partition("/")[2] for name in device.observe().frames] == ["popup.html"]


def test_a_page_that_never_rests_is_read(on):
    assert "Pick" in do(on("restless.html"), "On")


def test_back_does_not_leave_the_app(site):
    site.restart()
    assert do(site, "", "back") == ["Start"]


@pytest.mark.parametrize(("files", "root"), [(SHOP, ""), (NOTES, "notes.yaml")])
def test_the_platform_conforms(tmp_path, files, root):
    check_platform(WebPlatform(), load_web(write(tmp_path, files) / root).apps[0])
