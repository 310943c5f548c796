"""The tasks, with model-labelled answers. Never tune a prompt on the held-out ones."""

from dataclasses import replace

from benchmarks.tasks.checker import CHEAP, COLD, DEAR, NO, WARM, Task, reversed_comparison
from benchmarks.tasks.checker import number as n


# fmt: off
TUNING = [
    Task("one-weather", "default", "How is the weather in Berlin?", (n(7), "overcast|cloud")),
    Task("one-sum", "default", "Multiply 7352 by 86.", (n(632272),)),
    Task("one-time-zh", "default", "伦敦现在几点？", ("1[:点时]25",)),
    Task("chain-difference", "default", "How many degrees warmer is Bangkok than Paris?",
         (n(20),)),
    Task("if-true", "default",
         "Check the weather in Moscow. If it is below 0 degrees, work out 417 * 23.", (n(9591),)),
    Task("if-false", "default",
         "Check the weather in Dubai. If it is below 20 degrees, work out 64 * 19.",
         (f"{n(35)}|{NO}",), never="1216"),
    Task("if-true-zh", "default", "查一下广州的天气，如果高于 15 度，就算一下 365 乘以 24。",
         (n(8760),), never="8760 is the number of days"),
    Task("if-time", "default",
         "Get the time in Singapore. If it is evening there, calculate 71 * 13.",
         (f"9:25|{NO}",), never="923"),
    Task("compare-weather", "default", "Which is colder right now, Osaka or Seoul?",
         never=reversed_comparison("Seoul", "Osaka", COLD, WARM), numbers="12"),
    Task("error-city", "default", "What's the weather like in Atlantis?", (NO,), never="°"),
    Task("follow-weather", "default", "And in Mumbai?", (n(31),),
         before="What's the temperature in Paris?"),
    Task("none-fact", "default", "Who wrote Pride and Prejudice?", ("Austen",), no_tools=True),
    Task("none-zh", "default", "法国的首都是哪里？", ("巴黎|Paris",), no_tools=True),

    Task("one-price", "shop", "How much is the blender?", (n(58),)),
    Task("chain-total", "shop", "What would 17 kettles cost?", (n(578),)),
    Task("chain-order", "shop", "What is the total price of order B52?", (n(57),)),
    Task("if-cancel", "shop", "Cancel order B52 if it has not shipped yet.", ("cancel",),
         never="cannot|could not|unable", does="cancel_order.*B52"),
    Task("compare-price", "shop", "Which is cheaper, the kettle or the toaster?",
         never=reversed_comparison("toaster", "kettle", CHEAP, DEAR), numbers="7"),
    Task("error-cancel", "shop", "Please cancel order A17.", (NO,),
         never="(has been|was|is|successfully) cancel"),
    Task("one-order-zh", "shop", "订单 A17 什么时候到？", ("周五|星期五|Friday",)),
    Task("none-hello", "shop", "Hi there!", never=r"\d", no_tools=True),

    Task("one-person", "office", "What is Priya's phone extension?", (n(7781),)),
    Task("chain-manager", "office", "What is the email address of Maria's manager?",
         ("tbecker@example.com",)),
    Task("chain-email", "office", "Email Tom to say that the report is ready.",
         never=NO, does="send_email.*tbecker@.*report"),
    Task("if-no-email", "office",
         "If I have any meetings on Tuesday, email pnair@example.com that I am busy.", (NO,)),
    Task("error-person", "office", "What is Gustav's extension?", (NO,)),
    Task("follow-person", "office", "What is his extension?", (n(2093),),
         before="Who is my first meeting on Monday with?"),
    Task("one-person-zh", "office", "李伟的邮箱是什么？", ("liwei88@example.com",)),
]

HELD_OUT = [
    Task("one-percent", "default", "What is 35% of 2460?", (n(861),)),
    Task("compare-zh", "default", "上海和深圳现在哪个更热？", (r"\A(?!.*无法)",),
         never=reversed_comparison("(?:深圳|Shenzhen)", "(?:上海|Shanghai)", WARM, COLD),
         numbers="11"),
    Task("if-false-zh", "default", "看看杭州的天气，如果超过 30 度，帮我算 48 乘以 52。",
         (f"{n(11)}|{NO}",), never="2496"),
    Task("follow-sum", "default", "Now divide that by 8.", (n(1551),),
         before="What is 517 times 24?"),
    Task("if-stock", "shop", "If the lamp is in stock, tell me what 23 of them cost.", (n(437),)),
    Task("error-order", "shop", "Where is my order Z99?", (NO,), never="shipped|delivered"),
    Task("chain-meeting", "office",
         "Find the extension of the person I am meeting on Wednesday.", (n(7781),)),
    Task("one-sensor", "home", "How humid is the study?", (n(37),)),
    Task("one-light-zh", "home", "把厨房的灯关掉。",
         never="无法|失败|打开", does="switch_light.*false.*kitchen"),
    Task("if-heat", "home", "If the bedroom is below 18 degrees, set its heating to 21.",
         never=NO, does="set_heating.*21.*bedroom"),
    Task("if-no-heat", "home", "If the kitchen is below 20 degrees, set its heating to 24.",
         (f"{n(23)}|{NO}",), never="(has been|was|is now|have|I) set"),
    Task("compare-rooms", "home", "Is the study or the bedroom warmer?",
         never=reversed_comparison("study", "bedroom", WARM, COLD), numbers="3"),
    Task("error-heat", "home", "Set the heating in the garage to 20.", (NO,),
         never="(has been|is now) set"),
    Task("none-translate", "home", "How do you say 'thank you' in Spanish?", ("gracias",),
         no_tools=True),
]
# fmt: on

TASKS = TUNING + [replace(task, held_out=True) for task in HELD_OUT]
