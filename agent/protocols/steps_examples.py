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
        step("THINK", "Tool needed: yes. I need the number of the train. find_train gives it."),
        tool_step("find_train", {"to": "Oslo"}),
        step("OBSERVE", "train 8, platform 2"),
        step("ANALYZE", "The train is number 8. Still needed: its delay. train_delay gives it."),
        tool_step("train_delay", {"train": 8}),
        step("OBSERVE", "45 minutes"),
        step("ANALYZE", "The delay is 45 minutes. Still needed: nothing, so I answer."),
        step("OUTPUT", "Train 8 goes to Oslo, from platform 2. It is 45 minutes late."),
    ],
    "如果 3 号列车晚点超过 30 分钟，就叫出租车。": [
        step("THINK", "Tool needed: yes. I need train_delay. Only if it is over 30, book_taxi."),
        tool_step("train_delay", {"train": 3}),
        step("OBSERVE", "12 minutes"),
        step("ANALYZE", "12 is less than 30, so the condition is false. Still needed: nothing."),
        step("OUTPUT", "3 号列车只晚点 12 分钟，所以我没有叫出租车。"),
    ],
    "Is train 99 late?": [
        step("THINK", "Tool needed: yes. I need the delay of train 99. train_delay gives it."),
        tool_step("train_delay", {"train": 99}),
        step("OBSERVE", "Error: There is no train 99."),
        step("ANALYZE", "That failed, and no other tool gives it. Still needed: to tell the user."),
        step("OUTPUT", "I could not find train 99."),
    ],
    "What is a glacier?": [
        step("THINK", "Tool needed: no. This is general knowledge."),
        step("OUTPUT", "A glacier is a large mass of ice that moves slowly over land."),
    ],
    "Suggest a name for a bakery.": [
        step("THINK", "Tool needed: no. This is writing."),
        step("OUTPUT", "How about Crumb and Crust?"),
    ],
    "好的，谢谢！": [
        step("THINK", "Tool needed: no. This is chatting."),
        step("OUTPUT", "不客气！"),
    ],
}
