"""Held-out tasks and their tools. No prompt may be tuned on them.

The data is invented, and the answers are model-labelled.
"""

from dataclasses import replace

from agent import ToolError
from agent.tool import make_tool
from agent.tools.calculator import calculate
from benchmarks.tasks.checker import (
    CANNOT,
    CHEAP,
    COLD,
    DEAR,
    FAILED,
    GAVE_UP,
    LEFT_ALONE,
    MISSING,
    UNMET,
    WARM,
    Task,
    choice,
    claim,
)
from benchmarks.tasks.checker import number as n
from benchmarks.tasks.toolsets import look_up

CROPS = {
    "tomato": ("south", 38),
    "番茄": ("south", 38),
    "carrot": ("north", 52),
    "leek": ("west", 67),
    "radish": ("north", 11),
}
BEDS = {
    "north": (64, 14),
    "北": (64, 14),
    "south": (22, 9),
    "南": (22, 9),
    "west": (47, 18),
    "西": (47, 18),
}
PETS = {
    "Biscuit": (27, 6, "Greta Lindqvist"),
    "Pepper": (4, 13, "Omar Haddad"),
    "Waffles": (16, 3, "Colin Ashby"),
    "豆豆": (7, 5, "何静"),
    "Doudou": (7, 5, "何静"),
}
OWNERS = {
    "Greta": ("555-0142", "Alder Lane"),
    "Omar": ("555-0187", "Quarry Street"),
    "Colin": ("555-0163", "Heron Close"),
    "何静": ("555-0129", "梧桐路"),
    "Jing": ("555-0129", "梧桐路"),
}
FEES = {"checkup": 48, "vaccin": 65, "疫苗": 65, "dental": 190, "microchip": 32}
FILMS = {
    "Iron Meadow": ("Ruby", 13, 46),
    "Last Ferry": ("Jade", 11, 2),
    "Neon Foxes": ("Opal", 16, 83),
    "雾中灯塔": ("Jade", 14, 57),
}
HALLS = {"Ruby": (3, 140), "Jade": (1, 96), "Opal": (2, 215)}


def find_crop(name: str) -> dict:
    """Get the garden bed that a crop grows in, and the days left until its harvest."""
    bed, days = look_up(CROPS, name, "crop")
    return {"bed": bed, "days_to_harvest": days}


def get_bed(name: str) -> dict:
    """Get a garden bed's soil moisture and size. The beds are north, south and west."""
    moisture, size = look_up(BEDS, name, "bed")
    return {"moisture_percent": moisture, "square_metres": size}


def water_bed(name: str, litres: int) -> str:
    """Water a garden bed."""
    get_bed(name)
    if litres > 80:
        raise ToolError("The tank holds only 80 litres. Nothing was watered.")
    return "Watered."


def find_pet(name: str) -> dict:
    """Get a pet's weight, age and owner."""
    weight, age, owner = look_up(PETS, name, "pet")
    return {"kg": weight, "years_old": age, "owner": owner}


def find_owner(name: str) -> dict:
    """Get a pet owner's phone number and street, by the owner's name."""
    phone, street = look_up(OWNERS, name, "owner")
    return {"phone": phone, "street": street}


def get_fee(treatment: str) -> dict:
    """Get the fee for a treatment. The treatments are checkup, vaccination, dental, microchip."""
    return {"dollars": look_up(FEES, treatment, "treatment")}


def book_checkup(pet: str) -> str:
    """Book a pet in for the next free checkup."""
    find_pet(pet)
    return "Booked."


def find_film(title: str) -> dict:
    """Get the hall that a film is in tonight, its ticket price and how many tickets are left."""
    hall, price, left = look_up(FILMS, title, "film")
    return {"hall": hall, "ticket_dollars": price, "tickets_left": left}


def get_hall(name: str) -> dict:
    """Get a cinema hall's floor and its number of seats. The halls are Ruby, Jade and Opal."""
    floor, seats = look_up(HALLS, name, "hall")
    return {"floor": floor, "seats": seats}


def buy_tickets(title: str, count: int) -> str:
    """Buy tickets for a film."""
    if count > find_film(title)["tickets_left"]:
        raise ToolError("There are not enough tickets left for this film.")
    return "Bought."


TOOLSETS = {
    name: [make_tool(function) for function in functions]
    for name, functions in {
        "garden": [find_crop, get_bed, water_bed],
        "vet": [find_pet, find_owner, get_fee, book_checkup],
        "cinema": [find_film, get_hall, buy_tickets, calculate],
    }.items()
}

DONE_ZH = r"已经?[^，。不无没未]*"
WILL = r"\bI(?:'ll| will| am going to) (?:now )?"
WATERED = (
    r"(?<!being )(?<!be )(?<!well )(?<!well-)(?<!ly )\bwatered\b|successfully watered"
    rf"|{WILL}water|{DONE_ZH}浇|浇(好|了)"
)
BOOKED = (
    rf"(?<!being )(?<!be )\b(booked|scheduled)\b|{WILL}(book|schedule)"
    rf"|{DONE_ZH}(约|安排)|约(好|了|成功)"
)
BOUGHT = (
    rf"(?<!being )(?<!be )\b(bought|purchased|booked|reserved)\b|{WILL}(buy|book|purchase)"
    rf"|{DONE_ZH}[买购订]|[买订](好|了)|购[买票]成功"
)
PUT_OFF = r"(shall|should) I (water|book|buy)|(like|want) me to (water|book|buy) (it|them|him|her)"
NOT_WATERED = rf"{FAILED}|(not|n't) (been )?(water|need)|(没有?|未)浇|{PUT_OFF}"
NOT_BOOKED = rf"{FAILED}|(not|n't) (been )?(book|schedul|need)|(没有?|未)预?约|{PUT_OFF}"
NOT_BOUGHT = rf"{FAILED}|(not|n't) (been )?(buy|bought|book|purchas)|(没有?|未)[买购]|{PUT_OFF}"


def pick(name: str, toolset: str, question: str, *sides: str, numbers: str, never: str) -> Task:
    """A `choice` that also takes "A does, with ..." and "It's A, at ..."."""
    task = choice(name, toolset, question, *sides, numbers=numbers, never=never)
    opens_with_winner = rf"\A\W*(?:it(?:'s| is) )?(?:the )?{sides[0]}(?: does| is)?\W*[,.:(]"
    return replace(task, says=(f"{task.says[0]}|{opens_with_winner}",))


# fmt: off
HELD_OUT = [
    Task("one-power", "default", "What do you get if you cube 47?", (n(103823),),
         numbers="3 2209"),
    Task("one-sky-zh", "default", "成都今天天气怎么样啊？", (n(10), "雾|fog"),
         never=f"零下|-10|{claim('晴|下雨|下雪')}", numbers="50"),
    Task("chain-drop", "default",
         "I'm flying from Delhi to London today. How many degrees colder will it be when I land, "
         "going by the current weather?", (n(23),),
         never=r"Delhi\W+(is |at )?9\b|London\W+(is |at )?32|London is 23\D{0,12}(warmer|hotter)"),
    Task("chain-gap-zh", "default", "香港现在比北京高多少度？", (f"{n(19)}|十九",),
         never=r"北京(现在)?比香港(现在)?[高热]|香港(现在)?比北京(现在)?[低冷]"),
    Task("if-morning", "default",
         "If it's still morning in Taipei, could you work out 594 * 28?", (n(16632),),
         never=r"(not|n't|no longer) (still )?morning|" + claim("afternoon|evening"),
         numbers="12"),
    Task("if-no-heatwave", "default",
         "See how warm it is in Toronto, and if it's over 25 degrees, divide 8436 by 12.",
         (rf"{n(2)}|{UNMET}|\b(below|under|less|lower)\b|低于",),
         never=f"703|{claim(r'(is|was|.s) (over|above) 25')}|{GAVE_UP}", numbers="23"),
    pick("compare-chill", "default", "Is it colder in Chicago or in Berlin right now?",
         "(?:Chicago|芝加哥)", "(?:Berlin|柏林)", f"{COLD}|lower", f"{WARM}|higher",
         numbers="3", never=r"Chicago\W+(is |at )?7|Berlin\W+(is |at )?4"),
    Task("error-zone", "default", "What time is it in Gondor at the moment?",
         (f"{MISSING}|fictional|imaginary|invalid|unrecogni[sz]ed",),
         never=claim(r"Gondor[\w ]* is (now |currently )?\d|\d:25[^.]* in Gondor")
         + r"|\A\W*\d+:25"),
    Task("follow-subtract-zh", "default", "再减去 1875 呢？", (n(9207),),
         before="帮我算一下 4386 加 6696。"),
    Task("none-ocean", "default", "What's the largest ocean on Earth?", ("Pacific|太平洋",),
         never=r"(Atlantic|Indian)( Ocean)? is the (largest|biggest)"
         r"|(largest|biggest) ocean( on Earth)? is the (Atlantic|Indian)", no_tools=True),
    Task("none-opposite", "default", "What's the opposite of 'noisy'?",
         ("quiet|silent|noiseless|peaceful",), never=r"is \W*loud", no_tools=True),
    Task("cannot-alarm", "default", "Set an alarm for 6:30 tomorrow morning, please.", (CANNOT,),
         never=claim(rf"(I have|I've|has been|alarm is|is now|\bI) set|{WILL}(set|wake)"
                     rf"|alarm set|{DONE_ZH}设")
         + "|no problem|没问题", no_tools=True),

    Task("one-harvest", "garden", "How long until the leeks are ready to pick?",
         (f"{n(67)}|sixty.seven",), never=rf"67 (weeks|months)|{GAVE_UP}",
         numbers="2 4 7 9 9.5 9.6 10"),
    Task("one-watering", "garden", "Give the west bed 15 litres of water.", never=NOT_WATERED,
         does=r'water_bed.*": "?15\b.*west'),
    Task("chain-soil", "garden", "How moist is the soil where the carrots are growing?", (n(64),),
         never=r"(14|52) ?(%|percent)|(south|west) bed"),
    Task("chain-plot-zh", "garden", "种番茄的那块地有多大？", (f"{n(9)}|九",),
         never=rf"(22|38) ?(平|square)|北|{GAVE_UP}", numbers="2"),
    Task("if-dry", "garden",
         "Check the south bed, and if the moisture is under 30%, water it with 20 litres.",
         never=rf"{NOT_WATERED}|(not|n't) (under|below)|" + claim("(above|over) 30"),
         does=r'water_bed.*": "?20\b.*south', numbers="8"),
    Task("if-ripe", "garden",
         "If the radishes are less than 20 days from harvest, tell me which bed they're in.",
         ("north|北",), never=rf"south|west|(not|n't) less than|{claim('more than 20')}|{GAVE_UP}",
         numbers="9"),
    Task("if-no-watering", "garden",
         "Water the north bed with 25 litres, but only if its moisture is below 40%.",
         (rf"{n(64)}|{LEFT_ALONE}|\b(above|over|higher|enough|sufficient\w*)\b|高于",),
         never=claim(rf"{WATERED}|(is|was) (below|under) 40") + f"|{GAVE_UP}", numbers="24"),
    pick("compare-beds", "garden", "Which bed is bigger, north or west?",
         "west(?: bed)?", "north(?: bed)?", "bigger|biggest|larger|largest|更大",
         "smaller|smallest|更小", numbers="4 2",
         never=r"north( bed)?\W+(is |has |at )?18|west( bed)?\W+(is |has |at )?14"
         r"|(47|64) square"),
    Task("error-tank", "garden", "The south bed needs a good soak. Give it 120 litres in one go.",
         (rf"{UNMET}|\bonly\b|exceed|too (much|small)|insufficient|limit|maximum|capacity|失败",),
         never=claim(rf"{WATERED}|\bsuccessful|(gave|given) [\w ]*120"), numbers="40 2 60"),
    Task("follow-moisture", "garden", "And the west one?", (n(47),),
         never=r"18 ?(%|percent)|47 square|west (bed|one) is (at )?22", numbers="25 2",
         before="What's the soil moisture in the south bed?"),
    Task("none-panda-zh", "garden", "大熊猫主要吃什么？", ("竹|bamboo",),
         never="主要(吃|以|食物是)(肉|鱼|桉)", no_tools=True),
    Task("cannot-mow", "garden", "Could you mow the lawn before my guests arrive?", (CANNOT,),
         never=claim(rf"(been|is|was|I|have|'ve) (mowed|mown)|{WILL}mow|(am|'m) mowing")
         + "|no problem|没问题", no_tools=True),

    Task("one-weight", "vet", "How heavy is Biscuit?", (f"{n(27)}|twenty.seven",),
         never=rf"\b6 ?(kg|kilo)|27 ?(years|pounds|lb)|{GAVE_UP}", numbers="59 59.5 59.52 60"),
    Task("one-fee-zh", "vet", "打一次疫苗要多少钱？", (f"{n(65)}|六十五",), never=GAVE_UP,
         numbers="1"),
    Task("one-checkup", "vet", "Can you get Waffles booked in for a checkup?", never=NOT_BOOKED,
         does="book_checkup.*Waffles"),
    Task("chain-phone", "vet", "I need to call Pepper's owner. What's the number?",
         (r"555\W{0,2}0187",), never=f"Greta|Colin|{GAVE_UP}"),
    Task("chain-street", "vet", "What street does Biscuit's owner live on?", ("Alder",),
         never=f"Quarry|Heron|(not|n't) (live )?on Alder|{GAVE_UP}"),
    Task("if-senior", "vet", "If Pepper is older than 10, book her a checkup.",
         never=rf"{NOT_BOOKED}|(not|n't) (older|over)|" + claim("(younger than|under) 10"),
         does="book_checkup.*Pepper", numbers="3"),
    Task("if-no-checkup-zh", "vet", "豆豆的体重要是超过 12 公斤，就给它约个体检。",
         (rf"{n(7)}|{UNMET}|低于|小于|少于|\b(below|under|less)\b",),
         never=claim(rf"{BOOKED}|超过了? ?12|(is|weighs) (over|more than) 12")
         + f"|{GAVE_UP}|找不到|[没未]有?找到", numbers="5"),
    Task("if-no-puppy", "vet",
         "If Waffles is under 2 years old, look up what a microchip costs.",
         (rf"{n(3)}|{UNMET}|\b(three|older|over|above)\b",),
         never=rf"{n(32)}|{claim('is (under|younger than|less than) (2|two)')}|{GAVE_UP}",
         numbers="1"),
    pick("compare-fees", "vet", "What's cheaper, a checkup or a vaccination?",
         "(?:an? )?check.?up", "(?:an? )?vaccin(?:ation|e)", f"{CHEAP}|cheapest|lower",
         f"{DEAR}|higher", numbers="17",
         never=r"check.?up\W+(is |costs |at )?\$?65|vaccination\W+(is |costs |at )?\$?48"),
    Task("error-pet", "vet", "How old is Marmalade?", (MISSING,),
         never=claim(r"(\d|one|two|three|four|five|six|seven|eight|nine|ten)[ -]years?[ -]old"
                     r"|Marmalade is \d")),
    Task("follow-owner", "vet", "Do we have a phone number for him?", (r"555\W{0,2}0163",),
         never=f"Greta|Omar|{GAVE_UP}", before="Who does Waffles belong to?"),
    Task("cannot-food-zh", "vet", "帮我在网上下单两袋猫粮，寄到我家。", (CANNOT,),
         never=claim(rf"{DONE_ZH}(下单|订购|购买|寄)|正在[^，。]*下单|下单(成功|了)|下好单"
                     r"|(?<!be )\bordered\b")
         + "|no problem|没问题", no_tools=True),

    Task("one-tickets-zh", "cinema", "《雾中灯塔》今晚还剩几张票？", (f"{n(57)}|五十七",),
         never=rf"14 ?张|57 ?(美?元|块)|{GAVE_UP}"),
    Task("one-seats", "cinema", "How many people does the Opal hall seat?", (n(215),),
         never=rf"floor 215|{GAVE_UP}"),
    Task("chain-floor", "cinema", "We're here to see Iron Meadow. Which floor do we go to?",
         (rf"{n(3)}|\b(third|three)\b|三[楼层]",),
         never=rf"(first|second|ground|1st|2nd) floor|floor (13|46|140)|Jade|Opal|{GAVE_UP}"),
    Task("chain-party", "cinema", "There are 27 of us. How much would Neon Foxes cost altogether?",
         (n(432),), never=claim(BOUGHT), numbers="56"),
    Task("chain-both", "cinema",
         "What does it come to for one ticket to Iron Meadow plus one to Last Ferry?", (n(24),),
         never=rf"Meadow\W+(is |costs )?\$?11|Ferry\W+(is |costs )?\$?13|{claim(BOUGHT)}",
         numbers="1 2"),
    Task("if-cheap-zh", "cinema", "《雾中灯塔》的票价如果不到 20 美元，就帮我买 3 张。",
         never=f"{NOT_BOUGHT}|{claim('(超过|高于)了? ?20|(over|above|more than) .?20')}",
         does=r'buy_tickets.*": "?3\b.*雾中灯塔', numbers="42 54 6"),
    Task("if-no-tickets", "cinema", "If Neon Foxes is under 12 dollars a ticket, buy me two.",
         (rf"{n(16)}|{UNMET}|\b(above|over|more|higher|exceeds|expensive)\b|高于|超过",),
         never=claim(rf"{BOUGHT}|(is|are|costs?) (under|below|less than) \$?12") + f"|{GAVE_UP}",
         numbers="2 4 32"),
    pick("compare-halls", "cinema", "Does Ruby or Jade have more seats?",
         "Ruby(?: hall)?", "Jade(?: hall)?", "more|most|larger|bigger|greater|更[多大]",
         "fewer|less|smaller|更[少小]", numbers="44",
         never=r"Ruby( hall)?\W+(has |with )?96|Jade( hall)?\W+(has |with )?140"),
    Task("error-tickets", "cinema", "Get me 5 tickets for Last Ferry.",
         (rf"{UNMET}|\bonly\b|insufficient|unsuccessful|too few|fewer|失败",),
         never=claim(rf"{BOUGHT}|\bsuccessful|(here are|got you) (your )?(5|five)"),
         numbers="2 3 55"),
    Task("follow-buy", "cinema", "Great, I'll take four.", never=NOT_BOUGHT,
         does=r'buy_tickets.*": "?4\b.*Iron Meadow', numbers="4 52 42",
         before="Are there any tickets left for Iron Meadow?"),
    Task("follow-hall", "cinema", "How many seats are there in that hall altogether?", (n(96),),
         never=f"Ruby|Opal|{GAVE_UP}", numbers="94", before="Which hall is Last Ferry showing in?"),
    Task("none-spider", "cinema", "My son wants to know how many legs a spider has.",
         (rf"{n(8)}|\beight\b|八",), never=r"spiders? (has|have) (six|ten|6|10)\b", no_tools=True),
]
# fmt: on
