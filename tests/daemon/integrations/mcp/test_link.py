import asyncio
import json
import pickle
import sys
import time

import jsonschema
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harken.config.errors import HarkenError
from harken.config.links import McpServer
from harken.daemon.integrations.mcp import link, results, specs
from harken.daemon.integrations.mcp.link import McpLink
from harken.daemon.llm import grammar
from harken.daemon.tools import kinds
from harken.daemon.tools.tool import Refusal
from tests.rig import servers
from tests.rig.impostor import impostor
from tests.rig.waiting import wait_for

ALLOWED = ("add_note", "count_*", "print_label", "read_pin", "upgrade", "get_tides", "misbehave")
NO_ANSWER = "Sorry, I got no proper answer from the notes server."
ANY_JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.text()
    | st.sampled_from(["string", "object", "#", "null"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["type", "enum", "$ref", "anyOf", "items", "properties", "a"]), inner
        )
    ),
    max_leaves=8,
)


def notes(**settings):
    transport = {} if "url" in settings else {"run": servers.NOTES}
    return McpServer(**{"name": "notes", "allow": ALLOWED, **transport, **settings})


@pytest.fixture(scope="module")
def http(tmp_path_factory):
    with servers.notes(tmp_path_factory.mktemp("notes")) as server:
        yield server


def test_a_programs_allowed_tools_become_harkens(watch, tmp_path):
    (tmp_path / "pin").write_text("4711\n")
    server = watch(McpLink(notes(env_files={"PIN": str(tmp_path / "pin")}, unasked=["upgrade"]))).up()

    asking = {name: tool.spec.confirm for name, tool in server.tools.items() if tool.spec.changes}
    assert asking == {"notes.add_note": "always", "notes.print_label": "always", "notes.upgrade": "unsure"}
    assert "notes.shred_notes" not in server.tools
    assert server.ask("notes.add_note", text="buy stamps", colour="green") == "Noted in green."
    assert server.ask("notes.count_notes") == "Sticky notes: 1."
    assert server.ask("notes.read_pin") == "4711."
    assert server.ask("notes.print_label", size={"width": 3, "height": 4}) == "Printed 3 by 4."
    assert server.ask("notes.print_label", size={"width": 99, "height": 4}) == "That is not a valid size."
    label = server.tools["notes.print_label"].spec
    assert "height" in grammar.for_tools({label.name: pickle.loads(pickle.dumps(label)).schema})

    server.ask("notes.upgrade")
    wait_for(lambda: "notes.get_tides" in server.tools, "the new tool")
    server.link.close()
    assert not [child for child in psutil.Process().children() if child.cmdline() == servers.NOTES]


def test_a_program_that_goes_wrong_costs_one_call_and_is_started_again(watch):
    server = watch(McpLink(notes(timeout_seconds=3))).up()
    assert server.ask("notes.misbehave", how="fail").startswith("Sorry, the notes server couldn't do that.")
    assert server.reports == [""]
    for how, cause in (("die", "ended with status 3"), ("flood", "too large")):
        assert server.ask("notes.misbehave", how=how) == NO_ANSWER
        assert cause in server.problem()
        assert server.up().ask("notes.count_notes") == "Sticky notes: 0."


@pytest.fixture
def plain(watch, tmp_path, monkeypatch):
    monkeypatch.setattr(link, "RELIST_S", 0.05)
    run = [sys.executable, str(servers.PROGRAMS / "plain_server.py"), str(tmp_path / "seen")]

    def start(**settings):
        return watch(McpLink(notes(run=run, allow=["*"], unasked=["*"], **settings))).up()

    return start


def test_every_page_and_every_kind_of_result_is_read_and_an_error_costs_only_its_call(plain):
    server = plain()
    assert len(server.tools) == 6
    assert server.ask("notes.break").endswith('do that. It says: "The database is locked."')
    assert server.ask("notes.refuse").endswith("It says: \"No shelf is called 'B'.\"")
    assert server.ask("notes.embed") == "High tide is at noon."
    assert server.ask("notes.draw").startswith("It answered with a picture")
    assert server.stayed_up()


def follow(reply, meanwhile=lambda: None):
    steps = reply.rest.begin(None, {})
    try:
        while True:
            time.sleep(next(steps).seconds / 10)
            meanwhile()
    except StopIteration as end:
        return end.value


def test_a_slow_call_becomes_a_task_and_its_busy_server_is_left_alone(plain, tmp_path):
    server = plain(timeout_seconds=0.5)
    reply = server.tools["notes.dawdle"].run(None, {})
    assert (reply.text, reply.rest.title) == ("I'm working on it.", "the dawdle request to the notes server")

    time.sleep(0.7)  # A listing would have timed out by now.
    result = follow(reply, (tmp_path / "go on").touch)
    assert (result.text, result.data) == ("Files: 12.", '{"files": 12}')
    assert server.stayed_up()


def test_a_call_that_is_cancelled_or_never_answered_is_called_off(plain, tmp_path):
    def called_off():
        return (tmp_path / "seen").read_text().count("notifications/cancelled")

    server = plain(timeout_seconds=0.5, task_seconds=1.4)
    steps = server.tools["notes.ignore"].run(None, {}).rest.begin(None, {})
    next(steps)
    steps.close()
    wait_for(lambda: called_off() >= 1, "the first cancellation")
    with pytest.raises(Refusal, match="no answer in 1 second"):
        follow(server.tools["notes.ignore"].run(None, {}))
    wait_for(lambda: called_off() >= 2, "the second cancellation")
    assert server.stayed_up()


def test_a_program_that_stays_stuck_is_asked_to_end_and_started_again(plain, tmp_path):
    server = plain(timeout_seconds=0.5, task_seconds=0.1)
    assert "called it off" in server.ask("notes.dawdle")
    assert "took too long" in server.problem()
    assert "SIGTERM" in (tmp_path / "seen").read_text()
    assert server.up().ask("notes.embed") == "High tide is at noon."


def test_a_server_over_http_may_flood_or_die(watch, http):
    server = watch(McpLink(notes(url=http.url))).up()
    for how, cause in (("flood", "too large"), ("die", "The notes server at")):
        assert server.up().ask("notes.misbehave", how=how) == NO_ANSWER
        assert cause in server.problem()
    assert server.ask("notes.count_notes") == "Sorry, I can't reach the notes server."
    http.process.wait()
    http.start()
    assert server.up().ask("notes.count_notes") == "Sticky notes: 0."


def test_tools_are_remembered_for_a_start_with_the_server_down(watch, http):
    offered = watch(McpLink(notes(url=http.url))).up().tools

    assert [tool.spec for tool in McpLink(notes(url=http.url)).remembered_tools()] == [
        tool.spec for tool in offered.values()
    ]
    assert len(McpLink(notes(url=http.url, allow=["add_note"])).remembered_tools()) == 1
    assert McpLink(notes(url=f"{http.url}/other")).remembered_tools() == []


def test_each_mistake_in_the_settings_is_named(http):
    def problem(**settings):
        return asyncio.run(McpLink(notes(**settings)).check(30))

    assert problem(url=http.url) == ""
    assert "has no tool that is allowed. Check links.mcp.allow" in problem(url=http.url, allow=["nothing"])
    assert "Check links.mcp.url" in problem(url=f"{http.url}/wrong")
    assert "Connection refused" in problem(url=f"http://{servers.HOST}:{servers.free_port()}/mcp")
    assert "cannot start: No such file or directory. Check links.mcp.run" in problem(run=["/absent"])
    assert "ended with status 1" in problem(run=["false"])
    with impostor(
        lambda request: [request.readline()[:0] + b"HTTP/1.1 401 No\r\nContent-Length: 0\r\n\r\n"]
    ) as address:
        assert "refused the token (HTTP 401). Check links.mcp.token_file" in problem(url=f"http://{address}")


def test_a_servers_words_stay_text():
    schema = {"properties": {"due-by": {"type": "string", "format": "date"}}, "required": ["due-by"]}
    spec = specs.spec_for(notes(), "odd name/{x}", "Uses <rule> and (a|b]. More.", schema, read_only=False)

    assert (spec.name, spec.description) == ("notes.odd_name__x_", "Uses rule and a b .")
    assert spec.confirmation == "Use notes to odd name x[, due by {due_by}]?"
    assert spec.parameters[0].kind == kinds.DAY


@pytest.mark.parametrize("reference", ["#/properties/a", "file:///absent.json", "#/absent"])
def test_a_reference_that_cannot_be_followed_costs_its_argument_or_its_tool(reference):
    schema = {"properties": {"a": {"$ref": reference}}}
    assert specs.spec_for(notes(), "odd", "", schema, read_only=True).parameters == ()
    with pytest.raises(HarkenError, match=r"notes\.odd is left out"):
        specs.spec_for(notes(), "odd", "", schema | {"required": ["a"]}, read_only=True)


@given(ANY_JSON)
def test_any_schema_gives_a_tool_whose_own_schema_is_sound(shape):
    spec = specs.spec_for(notes(), "odd", "", {"properties": {"a": shape}}, read_only=True)
    jsonschema.Draft202012Validator.check_schema(spec.schema)
    assert grammar.for_tools({spec.name: spec.schema}).startswith("root ::= ")


def test_a_result_is_spoken_without_its_json_and_cut_at_a_sentence():
    result = json.dumps({"city": "Oslo", "is_raining": False, "hours": [9, 10], "note": None})
    assert results.spoken([result]) == "City: Oslo. Is raining: no. Hours: 9. 10."
    assert results.spoken(['{"count": 2, "bolts": ["M3"]}']) == "Count: 2. Bolts: M3."
    assert results.spoken(["It goes on. " * 500]).endswith("on. There is more.")
    assert results.spoken(["[null]"]) == "Done."


@given(ANY_JSON)
def test_any_result_is_short(result):
    assert 0 < len(results.spoken([json.dumps(result), str(result)])) <= results.LONGEST + 20
