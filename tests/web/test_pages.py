"""What the web device sees of a page, and what its actions do there."""

import pytest

from benchmark.data import load_web
from benchmark.devices import WebPlatform, check_platform
from benchmark.interaction import Action
from tests.web.sites import NOTES, SHOP, do, labels, opened, page_of, widget, write

WIDGETS = """<body style="margin: 0">
<label for="mail">Your email</label> <input id="mail" type="email" placeholder="you@example.org">
<input type="password" aria-label="Secret"> <input type="date" aria-label="Day"> <button disabled>Off</button>
<label><input type="checkbox" style="display: none"> Agree</label>
<span id="listens">Listener</span> <span>Plain</span> <a href="https://elsewhere.invalid/">Away</a>
<button style="display: none">Absent</button> <button style="visibility: hidden">Invisible</button>
<div style="position: relative"><button>Covered</button><div style="position: absolute; inset: 0"></div></div>
<select aria-label="Size" onchange="say(this.value)"><option>Small</option><option>Large</option></select>
<div id="host"></div> <p id="said">Silence</p>
<iframe srcdoc="<button onclick='top.say(&quot;framed&quot;)'>In a frame</button>"
  style="margin-left: 300px"></iframe>
<div style="height: 60px; overflow: auto"><p style="height: 50px">Top</p><button>Inner end</button></div>
<div style="height: 500px"></div> <button>Page end</button>
<script>
  say = (text) => (said.textContent = text);
  listens.addEventListener("click", () => setTimeout(() => fetch("index.html").then(() => say("heard")), 5));
  const root = host.attachShadow({ mode: "closed" });
  root.innerHTML = "<button>In a shadow</button>";
  root.firstChild.onclick = () => say("shadowed");
</script>"""


def test_widgets_are_those_that_show_and_each_kind_takes_its_action(tmp_path):
    with opened(write(tmp_path, {"index.html": WIDGETS})) as device:
        controls = {one.label: one.role for one in device.observe().usable if one.takes_taps}
        assert controls == {
            **dict.fromkeys(("Your email", "Secret", "Day"), "textbox"),
            **{"Agree": "checkbox", "Listener": "clickable", "Small": "select"},
            **dict.fromkeys(("In a shadow", "In a frame"), "button"),
        }
        assert {"Plain", "Off", "Away"} <= set(labels(device))
        mail = widget(device, "you@example.org")
        assert (mail.input_type, mail.resource_id, widget(device, "Secret").password) == ("email", "mail", True)
        for label, text in (("you@example.org", "old"), ("you@example.org", "né@x.org"), ("Day", "2024-05-06")):
            do(device, label, "input", text=text)
            assert widget(device, label).text == text
        do(device, "Agree")
        assert widget(device, "Agree").checked
        for label, said in (("Listener", "heard"), ("In a shadow", "shadowed"), ("In a frame", "framed")):
            assert said in do(device, label)
        assert do(device, "Size") == ["Small", "Large"]
        assert do(device, "Large").count("Large") == 2
        do(device, "Size")
        assert "Plain" in do(device, "", "back")
        assert device.screenshot().size == device.observe().size == (1280, 720)
        box = device.observe().widgets[widget(device, "Top").parent]
        device.act(Action("scroll", box, direction="down"))
        assert "Inner end" in labels(device) and "Page end" not in labels(device)
        assert "Page end" in do(device, "", "scroll", direction="down")


HAZARDS = {
    "index.html": """
        <button onclick="alert(1); document.body.append(confirm(2) && prompt(3) ? 'accepted' : 'no')">Ask</button>
        <a href="next.html" target="_blank">Tab</a> <button onclick="window.open('next.html')">Window</button>
        <a href="big.zip" download>Download</a> <a href="big.zip">Archive</a> <input type="file" aria-label="Upload">
        <a href="restless.html">Restless</a> <a href="missing.html">Missing</a>
        <button onclick="for (;;);">Hang</button>
        <a href="again.html">Again</a> <script>onbeforeunload = (event) => event.preventDefault()</script>""",
    "next.html": "<p>Next</p>",
    "big.zip": "PK",
    "restless.html": "<p id=n>0</p><a href=next.html>On</a>"
    "<script>setInterval(() => fetch(`?${n.textContent++}`), 5)</script>",
}


def test_dialogs_tabs_downloads_and_pages_that_never_rest_or_answer_are_survived(tmp_path):
    with opened(write(tmp_path, HAZARDS), timeout=1) as device:
        assert "accepted" in do(device, "Ask")
        for label in ("Download", "Archive", "Upload"):
            assert "Ask" in do(device, label)
        for label, page in (("Tab", "next.html"), ("Window", "next.html"), ("Missing", "(HTTP 404)")):
            do(device, label)
            assert page_of(device) == page
            assert "Ask" in do(device, "", "back")
        assert "Ask" in do(device, "", "back"), "Back does not leave the app"
        do(device, "Restless")
        assert do(device, "On") == ["Next"]
        device.restart()
        device.crashes()
        assert do(device, "Hang") == []
        assert [signature for signature, _ in device.crashes()] == ["The page stopped answering at /index.html"]
        device.restart()
        device.browser.loop.call_soon_threadsafe(device.browser.loop.create_task, crash(device.tab))
        while do(device, "", "key", key=61):
            pass
        assert (device.observe().place("site"), device.crashes()[0][1]) == ("absent", "The tab crashed")
        device.restart()
        assert "Ask" in labels(device)


async def crash(tab):
    with pytest.raises(Exception, match=r"crashed|closed"):
        await tab.send("Page.crash")


@pytest.mark.parametrize(("files", "root"), [(SHOP, ""), (NOTES, "notes.yaml")])
def test_the_platform_conforms(tmp_path, files, root):
    check_platform(WebPlatform(), load_web(write(tmp_path, files) / root).apps[0])
