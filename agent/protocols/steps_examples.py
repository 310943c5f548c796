"""Worked examples of the steps: a chain, a false condition, an error, and no tool.

Their tools are made up, so that they favour none of the real ones. Two are in Chinese, to show that
OUTPUT follows the user's language.
"""

from agent.events import Json


def step(kind: str, content: str) -> Json:
    return {"step": kind, "content": content}


def tool_step(name: str, arguments: Json) -> Json:
    return {"step": "TOOL", "tool_name": name, "input": arguments}


EXAMPLES = {
    "Which train goes to Oslo? Is it late?": [
        step(
            "THINK",
            "train_delay needs a train number, which I lack. "
            "So first find_train, then train_delay.",
        ),
        tool_step("find_train", {"to": "Oslo"}),
        step("OBSERVE", "train 8, platform 2"),
        step("ANALYZE", "The train is number 8. Still needed: its delay. train_delay gives it."),
        tool_step("train_delay", {"train": 8}),
        step("OBSERVE", "45 minutes"),
        step("ANALYZE", "The delay is 45 minutes. Still needed: nothing, so I answer."),
        step("OUTPUT", "Train 8 goes to Oslo, from platform 2. It is 45 minutes late."),
    ],
    "如果 3 号列车晚点超过 30 分钟，就叫出租车。": [
        step("THINK", "First train_delay, to check the condition. Only if it is true, book_taxi."),
        tool_step("train_delay", {"train": 3}),
        step("OBSERVE", "12 minutes"),
        step(
            "ANALYZE",
            "12 is less than 30, so the condition is false. Still needed: nothing, so I answer.",
        ),
        step("OUTPUT", "3 号列车只晚点 12 分钟，所以我没有叫出租车。"),
    ],
    "Is train 99 late?": [
        step("THINK", "train_delay gives the delay of train 99."),
        tool_step("train_delay", {"train": 99}),
        step("OBSERVE", "Error: There is no train 99."),
        step("ANALYZE", "That failed, and no other tool gives it. Still needed: to tell the user."),
        step("OUTPUT", "I could not find train 99."),
    ],
    "Who wrote Hamlet?": [
        step("THINK", "This is general knowledge and needs no tool, so I answer."),
        step("OUTPUT", "Shakespeare wrote it."),
    ],
    "世界上最高的山是哪座？": [
        step("THINK", "This is general knowledge and needs no tool, so I answer."),
        step("OUTPUT", "珠穆朗玛峰。"),
    ],
}
