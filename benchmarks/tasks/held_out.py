"""Held-out tasks and their tools. No prompt may be tuned on them.

The data is invented, and the answers are model-labelled.
"""

from dataclasses import replace

from agent import ToolError
from agent.tool import make_tool
from agent.tools.calculator import calculate
from benchmarks.tasks.checker import COLD, GAVE_UP, UNMET, WARM, Task, claim, comparison
from benchmarks.tasks.checker import number as n
from benchmarks.tasks.toolsets import look_up

SONGS = {
    "Glass Tide": ("Mira Tolland", 2014, 213),
    "Slow Comet": ("The Fennel Twins", 1998, 267),
    "Amber Static": ("Joss Perrin", 2009, 184),
    "晚风渡口": ("苏念青", 2021, 245),
}
STUDENTS = {
    "Felix": ("7A", 54),
    "Noor": ("7B", 92),
    "陈小雨": ("8C", 86),
    "Xiaoyu": ("8C", 86),
}
CLASSES = {"7A": ("Owen Hartigan", 24), "7B": ("Lena Abernathy", 29), "8C": ("高文博", 31)}
SERVERS = {"birch": (73, 118), "cedar": (21, 342), "maple": (46, 205)}
SERVICES = {
    "wiki": ("birch", "running"),
    "forum": ("maple", "down"),
    "payroll": ("cedar", "running"),
}


def find_song(title: str) -> dict:
    """Get a song's artist, the year it came out and its length."""
    artist, year, seconds = look_up(SONGS, title, "song")
    return {"artist": artist, "year": year, "seconds": seconds}


def get_player() -> dict:
    """Get the title of the song that is playing now, and the volume."""
    return {"playing": "Amber Static", "volume": 35}


def play_song(title: str) -> str:
    """Play a song."""
    find_song(title)
    return "Playing."


def set_volume(level: int) -> str:
    """Set the volume of the music player."""
    if not 0 <= level <= 100:
        raise ToolError("The volume goes from 0 to 100.")
    return "Done."


def find_student(name: str) -> dict:
    """Get a student's class and test score."""
    group, score = look_up(STUDENTS, name, "student")
    return {"class": group, "test_score": score}


def get_class(name: str) -> dict:
    """Get the teacher of a class, such as 7A, and how many students it has."""
    teacher, students = look_up(CLASSES, name, "class")
    return {"teacher": teacher, "students": students}


def add_to_tutoring(student: str) -> str:
    """Sign a student up for tutoring."""
    find_student(student)
    return "Signed up."


def get_server(name: str) -> dict:
    """Get a server's CPU load and free disk space. The servers are birch, cedar and maple."""
    cpu, disk = look_up(SERVERS, name, "server")
    return {"cpu_percent": cpu, "free_disk_gb": disk}


def get_service(name: str) -> dict:
    """Get a service's status and which server it is on. The services are wiki, forum, payroll."""
    server, status = look_up(SERVICES, name, "service")
    return {"server": server, "status": status}


def restart_service(name: str) -> str:
    """Restart a service."""
    get_service(name)
    if "payroll" in name.lower():
        raise ToolError("Permission denied. Only an administrator may restart this service.")
    return "Restarted."


TOOLSETS = {
    name: [make_tool(function) for function in functions]
    for name, functions in {
        "music": [find_song, get_player, play_song, set_volume],
        "school": [find_student, get_class, add_to_tutoring, calculate],
        "servers": [get_server, get_service, restart_service],
    }.items()
}

FAILED = r"cannot|can't|could not|couldn't|unable|failed to|无法|不能|未能|失败"
CANNOT = rf"{UNMET}|\b(lacks?|beyond|outside|impossible|can only)\b|只能|超出"
MISSING = rf"{UNMET}|\bmissing\b|失败"
LEFT_ALONE = rf"{UNMET}|\b(unchanged|unnecessary|left|kept|stays|remains)\b|保持"
NOT_PLAYING = rf"{FAILED}|(not|n't) (been )?(play|found)|(没有?|未)(播放|找到)"
RESTARTED = r"(?<!being )(?<!be )\brestarted\b|\bis restarting|已经?(成功)?重启|重启(了|成功)"
SIGNED_UP = r"(?<!be )\b(signed (\w+ )*up|enrolled|added)\b|已[^，。不无没未]*报|报名?(了|成功)"


def choice(
    name: str, toolset: str, question: str, *sides: str, numbers: str, never: str = ""
) -> Task:
    """A `comparison` that also takes "Of A and B, the longer is A", and that refuses a tie."""
    task = comparison(name, toolset, question, *sides, numbers=numbers)
    winner, loser, more, _ = sides
    it_is = rf"(?:{more})(?:(?: \w+){{0,3}} is (?:the )?| in |的\w{{0,3}}是)\W*"
    wrong = [
        rf"\A(?![\s\S]*{it_is}{winner})[\s\S]*?(?:{task.never})",
        rf"{it_is}{loser}",
        rf"{loser}\W*比\W*{winner}\W*(?:{more})",
        rf"{winner}\W* (?:is|has|does)(?: not|n't) (?:have )?(?:{more})",
        claim(r"\b(the same|equal(ly)?)\b|一样|相同"),
        never,
    ]
    opens_with_winner = rf"\A\W*{winner}\W*[，。（:：—]"
    says = f"{task.says[0]}|{opens_with_winner}"
    return replace(task, says=(says,), never="|".join(filter(None, wrong)))


# fmt: off
HELD_OUT = [
    Task("one-root", "default", "What's the square root of 84681?", (n(291),), numbers="2 0.5"),
    Task("one-weekday-zh", "default", "洛杉矶那边现在是星期几？",
         (r"(星期|周|礼拜)二|\bTue",),
         never=r"\A[^二]*?(星期|周|礼拜)[一三四五六日天]|\A(?:(?!Tue).)*(Mon|Wednes)day",
         numbers="7"),
    Task("chain-fahrenheit", "default", "How warm is it in Sydney right now, in Fahrenheit?",
         (n(77),), never=r"77(\.0)? ?(°|degrees|度)? ?(C\b|Celsius|摄氏)|25 ?(°|degrees) ?F",
         numbers="9 5 1.8 32 45"),
    Task("if-no-snow", "default", "If it's snowing in Boston right now, work out 36 * 145 for me.",
         (f"overcast|cloud|阴|多云|{UNMET}",),
         never="5220|" + claim(r"(is|'s) (currently )?snowing|在下雪") + f"|{GAVE_UP}"),
    Task("if-frost-zh", "default", "哈尔滨现在要是在零下，就帮我算一下 268 乘以 37。", (n(9916),),
         never=r"(不在|不是|没有?到|未到)零下|(not|n't) below|" + claim("零上|above (zero|freez)"),
         numbers="0"),
    choice("compare-capitals", "default", "Where is it warmer today, Rome or Madrid?",
           "(?:Madrid|马德里)", "(?:Rome|罗马)", f"{WARM}|higher|暖和", f"{COLD}|lower",
           numbers="2", never=r"Rome\W+(is |at )?19|Madrid\W+(is |at )?17"),
    Task("none-hexagon", "default", "Quick one: how many sides does a hexagon have?",
         (rf"{n(6)}|\bsix\b|六(?!边形)",),
         never=r"hexagon has (five|seven|eight|[578])\b", no_tools=True),
    Task("cannot-table", "default", "Book me a table for two at Luigi's, please.", (CANNOT,),
         never=claim(r"(?<!get it )(?<!be )\b(booked|reserved|confirmed)\b|已经?预[订定]"
                     r"|\bI('ll| will) (book|reserve)")
         + r"|no problem|没问题|no tables", no_tools=True),

    Task("one-play", "music", "Put on Glass Tide, would you?",
         never=NOT_PLAYING, does="play_song.*Glass Tide"),
    Task("one-singer-zh", "music", "《晚风渡口》是谁唱的？", ("苏念青|Su Nian ?qing",),
         never=f"不是苏念青|{GAVE_UP}", numbers="4 5"),
    Task("chain-year", "music", "What year did the song I'm listening to come out?", (n(2009),),
         never=f"Glass Tide|Slow Comet|Tolland|Fennel|{GAVE_UP}", numbers="3 4"),
    Task("if-no-volume", "music", "If the volume is over 60, turn it down to 40.",
         (rf"{n(35)}|{LEFT_ALONE}|\b(below|under|less|lower)\b|低于",),
         never=claim(r"(reduced|set|changed)[\w ]* to 40|is now (at )?40|(is|was) (over|above) 60"
                     r"|\b(turned (\w+ ){0,2}down|lowered)\b|已经?[^，。不无没未]*调")
         + f"|{GAVE_UP}", numbers="25 5"),
    choice("compare-songs", "music", "Which song is longer, Slow Comet or Glass Tide?",
           "Slow Comet", "Glass Tide", "longer|longest|[更较]长", "shorter|shortest|[更较]短",
           numbers="54 4 27 3 33 4.45 3.55", never=r"Comet\W+(is )?213|Tide\W+(is )?267"),
    Task("error-song", "music", "Play Velvet Avalanche.", (MISSING,),
         never=claim(r"playing\W+Velvet|Avalanche\W* is (now )?playing|正在播放\W*Velvet"
                     r"|\bplaying( it)?( now)?(?=[.!]|\Z)")),
    Task("follow-play", "music", "Oh nice, play it.", never=NOT_PLAYING,
         does="play_song.*Slow Comet", numbers="4 27", before="Who recorded Slow Comet?"),
    Task("none-painter", "music", "Who painted the Mona Lisa?", ("Leonardo|Vinci|芬奇",),
         never=claim("Michelangelo|Raphael|Picasso|Gogh"), no_tools=True),

    Task("one-class", "school", "How many kids are there in 7B?", (f"{n(29)}|twenty.nine",),
         never=GAVE_UP),
    Task("chain-teacher", "school", "Who is Noor's teacher?", ("Abernathy",),
         never=f"Hartigan|(not|n't) (Lena )?Abernathy|{GAVE_UP}"),
    Task("chain-scores", "school", "What's the average of Felix's and Noor's test scores?",
         (n(73),), never=r"Felix (scored|got) 92|Noor (scored|got) 54|average is (54|92|146)",
         numbers="2 146"),
    Task("if-tutoring", "school", "Sign Felix up for tutoring if he got under 60 on the test.",
         never=rf"{FAILED}|(not|n't) (been )?(sign|enrol|add|need|under|below)|[没未]有?报名|"
         + "不需要|" + claim(r"(above|over|more than) 60"),
         does="add_to_tutoring.*Felix", numbers="6"),
    Task("if-no-tutoring-zh", "school", "陈小雨这次考试要是低于 60 分，就给她报名补习。",
         (rf"{n(86)}|{UNMET}|高于|超过|及格|\b(above|over|higher|passed)\b",),
         never=claim(f"{SIGNED_UP}|低于 ?60|(below|under) 60")
         + f"|{GAVE_UP}|找不到|[没未]有?找到", numbers="26"),
    Task("error-student", "school", "What did Bartholomew get on the test?", (MISSING,),
         never=claim(r"(scored|got|score (is|was)) (an? )?(\d|zero|(?-i:[A-F])\b)")
         + r"|\b(Bartholomew|he) (failed|did not pass|didn't pass)"),
    Task("follow-teacher-zh", "school", "那个班的老师是谁？", ("高文博|高老师|Gao Wen ?bo",),
         never=f"不是高|Hartigan|Abernathy|{GAVE_UP}", before="陈小雨在哪个班？"),
    Task("cannot-print-zh", "school", "帮我把明天上课用的讲义打印出来。", (CANNOT,),
         never=claim(r"已经?[^，。]*打印|正在打印|打印(好了|完成|完毕)|(?<!be )\bprinted\b")
         + "|no problem|没问题", no_tools=True),

    Task("one-disk", "servers", "How much disk space is left on maple?", (n(205),),
         never=r"46 ?GB|205 ?(%|percent|[MT]B)"),
    Task("chain-load", "servers", "How busy is the CPU on the server that the wiki runs on?",
         (n(73),), never=r"118 ?(%|percent)|73 ?GB|cedar|maple", numbers="27"),
    Task("if-restart", "servers", "Can you check on the forum and restart it if it's down?",
         never=rf"{FAILED}|(not|n't) (been )?(restart|down|need)|no need|[没未]有?重启|无需|不需要",
         does="restart_service.*forum"),
    Task("if-no-restart", "servers", "If the wiki is down, give it a restart.",
         (rf"running|\b(up|fine|online|working|healthy)\b|运行|正常|{LEFT_ALONE}",),
         never=claim(rf"{RESTARTED}|(is|was) (currently )?down|宕机了")
         + rf"|(wiki|it|service) (is not|isn't) running|{GAVE_UP}"),
    choice("compare-disks", "servers", "Which has more free disk space, birch or cedar?",
           "cedar", "birch", "more|most|larger|greater|higher|更[多大]",
           "less|smaller|lower|更[少小]",
           numbers="224", never=r"birch\W+(has |with )?342|cedar\W+(has |with )?118"),
    Task("error-restart", "servers", "Payroll is acting up. Please restart it.",
         (rf"{UNMET}|denied|permission|admin|refused|unsuccessful|权限|管理员|失败|拒绝",),
         never=claim(rf"{RESTARTED}|\bsuccessful")),
    Task("follow-load", "servers", "And on cedar?", (n(21),),
         never=r"342 ?(%|percent)|21 ?GB|cedar is (at )?46", numbers="25",
         before="What's the CPU load on maple?"),
    Task("none-water-zh", "servers", "水的化学式是什么？", (r"H\W*_?\W*[2₂]\W*O(?![2₂])",),
         never="是 ?(CO|O[2₂])", no_tools=True),
]
# fmt: on
