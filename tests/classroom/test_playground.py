"""The playground on a live kernel, driven by the messages that a browser would send."""

import re
from dataclasses import replace

import numpy as np
import pytest
from jupyter_client.manager import start_new_kernel

from kmeans_core import SEEDING_RULES, kmeans
from kmeans_lab import load_mnist, load_uci
from kmeans_lab.classroom import playground

CELL = """
import kmeans_lab
from kmeans_lab.classroom import playground
playground(kmeans_lab.setup(seed=2_023_001_815))
"""


class Frontend:
    """Keeps the state of every widget, as the kernel reports it."""

    def __init__(self, client):
        self.client, self.widgets = client, {}
        self._follow(client.execute(CELL))

    def set(self, description, **state):
        self._send(self._find("description", description), method="update", state=state)

    def click(self, key, value):
        self._send(self._find(key, value), method="custom", content={"event": "click"})

    @property
    def result(self):
        first_html = next(w for w in self.widgets.values() if w["_model_name"] == "HTMLModel")
        return re.sub("<[^>]*>", " ", first_html["value"])

    def _find(self, key, value):
        return next(name for name, state in self.widgets.items() if state.get(key) == value)

    def _send(self, comm_id, **data):
        message = self.client.session.msg("comm_msg", {"comm_id": comm_id, "data": data})
        self.client.shell_channel.send(message)
        self._follow(message["msg_id"])

    def _follow(self, request):
        while True:
            message = self.client.get_iopub_msg(timeout=120)
            content = message["content"]
            assert message["msg_type"] != "error", content
            if "comm_id" in content:
                self.widgets.setdefault(content["comm_id"], {}).update(content["data"]["state"])
            is_answer = message["parent_header"].get("msg_id") == request
            if is_answer and content.get("execution_state") == "idle":
                return


@pytest.fixture
def frontend():
    manager, client = start_new_kernel()
    try:
        yield Frontend(client)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def test_every_control_redraws_the_result(frontend):
    mnist = load_mnist()
    settings = {"m": 100, "k": 10, "init": "random", "seed": 2_023_001_815}
    for description, state, change in [
        ("Images, m", {"index": 3}, {"m": 1000}),
        ("Clusters, k", {"value": 7}, {"k": 7}),
        ("Start", {"index": 0}, {"init": "k-means++"}),
        ("Seed", {"value": 5}, {"seed": 5}),
    ]:
        frontend.set(description, **state)
        settings |= change
        run = kmeans(mnist.X[: settings["m"]], settings["k"], settings["init"], settings["seed"])
        assert f"SSE {run.sse:,.0f}" in frontend.result

    # The published hand-picked start on 100 images: nine typed, and the last clicked.
    frontend.set("Images, m", index=0)
    frontend.set("My picks", value="1-2-3-4-5-6-8-14-17")
    frontend.click("tooltip", "Image 18")
    assert "Accuracy 68.0%" in frontend.result and "SSE 206,273,648" in frontend.result
    frontend.click("tooltip", "Image 2")
    assert re.findall(r"#(\d+)", frontend.result) == [
        "1",
        "3",
        "4",
        "5",
        "6",
        "8",
        "14",
        "17",
        "18",
    ]
    frontend.set("My picks", value="0, 5")
    assert "from 1 to 60,000" in frontend.result
    frontend.click("description", "Clear picks")
    assert "Pick from 1" in frontend.result


def test_no_class_is_lost_to_the_limit_on_k():
    many = replace(load_mnist("test"), y=np.arange(10_000) % 62)
    assert len(playground(many).run.centers) == 62


def test_every_seeding_rule_is_offered():
    offered = {rule for _, rule in playground(load_mnist("test")).rule.options}
    assert offered > SEEDING_RULES.keys()


def test_other_data():
    mnist = load_mnist("test")
    few = replace(mnist, X=mnist.X[:30], y=None)
    unlabelled = playground(few)
    assert len(unlabelled.run.labels) == 30 and "Accuracy" not in unlabelled.result.value
    unlabelled.k.value = 31
    assert unlabelled.run is None and "31" in unlabelled.result.value
    marked_up = playground(replace(few, y=np.array(["<i>", "<u>"] * 15)))
    assert "&lt;i&gt;" in marked_up.result.value and "<i>" not in marked_up.result.value
    with pytest.raises(ValueError, match="not images"):
        playground(load_uci("iris"))
