"""Worked examples of the steps: a chain, a comparison, a condition, errors, and no tool.

Their tools are made up, so that they favour none of the real ones. Some are in Chinese, to show
that OUTPUT follows the user's language.
"""

from agent.protocols.steps.writing import step, tool_step

EXAMPLES = {
    "How late is the train to Oslo?": [
        step("THINK", "Closest tool: find_train. Is it made for this? Yes."),
        tool_step("find_train", {"to": "Oslo"}),
        step("OBSERVE", "train 8, platform 2"),
        step(
            "ANALYZE",
            "Asked: How late is the train to Oslo? Got: only the number. "
            "Still needed: the delay of train 8.",
        ),
        tool_step("train_delay", {"train": 8}),
        step("OBSERVE", "45 minutes"),
        step(
            "ANALYZE",
            "Asked: How late is the train to Oslo? Got: 45 minutes. Still needed: nothing.",
        ),
        step("OUTPUT", "Train 8 goes to Oslo, from platform 2. It is 45 minutes late."),
    ],
    "1 号和 2 号列车哪个更晚？": [
        step("THINK", "Closest tool: train_delay. Is it made for this? Yes."),
        tool_step("train_delay", {"train": 1}),
        step("OBSERVE", "5 minutes"),
        step(
            "ANALYZE",
            "Asked in Chinese: 1 号和 2 号列车哪个更晚？ Got: train 1, 5. Still needed: train 2.",
        ),
        tool_step("train_delay", {"train": 2}),
        step("OBSERVE", "20 minutes"),
        step(
            "ANALYZE",
            "Asked in Chinese: 1 号和 2 号列车哪个更晚？ Got: 20, which is more than 5. "
            "Still needed: nothing.",
        ),
        step("OUTPUT", "1 号列车晚点 5 分钟，2 号列车晚点 20 分钟，所以 2 号更晚。"),
    ],
    "如果 3 号列车晚点超过 30 分钟，就叫出租车。": [
        step(
            "THINK",
            "First I must find out whether the delay is over 30. "
            "Closest tool: train_delay. Is it made for this? Yes.",
        ),
        tool_step("train_delay", {"train": 3}),
        step("OBSERVE", "12 minutes"),
        step(
            "ANALYZE",
            "Condition: the delay is over 30. Fact: it is 12, which is less than 30. "
            "So it is false, and I must not book a taxi. Still needed: nothing.",
        ),
        step("OUTPUT", "3 号列车只晚点 12 分钟，所以我没有叫出租车。"),
    ],
    "Is train 99 late?": [
        step("THINK", "Closest tool: train_delay. Is it made for this? Yes."),
        tool_step("train_delay", {"train": 99}),
        step("OBSERVE", "Error: There is no train 99."),
        step(
            "ANALYZE",
            "Still needed: the delay of train 99. Closest other tool: book_taxi. "
            "Can it look that up? No.",
        ),
        step("OUTPUT", "I could not find train 99."),
    ],
    "Is the Rome express late?": [
        step("THINK", "Closest tool: train_delay. Is it made for this? Yes."),
        tool_step("train_delay", {"train": "Rome"}),
        step("OBSERVE", "Error: There is no train Rome."),
        step(
            "ANALYZE",
            "Still needed: the number of the train to Rome. Closest other tool: find_train. "
            "Can it look that up? Yes.",
        ),
        tool_step("find_train", {"to": "Rome"}),
    ],
    "Get me a taxi home.": [
        step("THINK", "Closest tool: book_taxi. Is it made for this? Yes."),
        tool_step("book_taxi", {"to": "home"}),
        step("OBSERVE", "Error: Bookings are not allowed after midnight."),
        step(
            "ANALYZE",
            "Asked: Get me a taxi home. Got: an error. Still needed: to tell the user.",
        ),
        step("OUTPUT", "I could not book it: bookings are not allowed after midnight."),
    ],
    "Book me a hotel.": [
        step(
            "THINK",
            "Closest tool: book_taxi. Is it made for this? No. "
            "Can I do it without a tool? No. "
            "Closest other tool: find_train. Can it look that up? No.",
        ),
        step("OUTPUT", "I have no tool that books hotels."),
    ],
    "What is a glacier?": [
        step(
            "THINK",
            "Closest tool: find_train. Is it made for this? No. Can I do it without a tool? Yes.",
        ),
        step("OUTPUT", "A glacier is a large mass of ice that moves slowly over land."),
    ],
    "Suggest a name for a bakery.": [
        step(
            "THINK",
            "Closest tool: book_taxi. Is it made for this? No. Can I do it without a tool? Yes.",
        ),
        step("OUTPUT", "How about Crumb and Crust?"),
    ],
    "好的，谢谢！": [
        step("THINK", "Small talk, so no tool."),
        step("OUTPUT", "不客气！"),
    ],
    "Okay, nice.": [
        step("THINK", "Small talk, so no tool."),
        step("OUTPUT", "Glad to help!"),
    ],
}
