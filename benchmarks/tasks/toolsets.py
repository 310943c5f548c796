"""The tools that the tasks use. All their data is invented, so each task has one right answer."""

from datetime import UTC, datetime
from unittest.mock import patch

from agent import ToolError
from agent.tool import make_tool
from agent.tools import clock
from agent.tools.calculator import calculate
from agent.tools.weather import get_weather

NOW = datetime(2026, 3, 11, 1, 25, tzinfo=UTC)
PRODUCTS = {"kettle": (34, 12), "toaster": (27, 0), "blender": (58, 3), "lamp": (19, 41)}
ORDERS = {
    "A17": "2 x blender, shipped, arrives on Friday",
    "B52": "3 x lamp, not shipped yet",
    "C08": "6 x kettle, delivered",
}
PEOPLE = {
    "maria": "Maria Lopez, mlopez@example.com, extension 4417, manager: Tom",
    "tom": "Tom Becker, tbecker@example.com, extension 2093, manager: Priya",
    "priya": "Priya Nair, pnair@example.com, extension 7781",
    "李伟": "李伟, liwei88@example.com, extension 5306, manager: Maria",
}
MEETINGS = {
    "monday": ["09:30 budget review with Tom", "14:00 design review with Maria"],
    "tuesday": [],
    "wednesday": ["11:00 hiring with Priya"],
}
ROOMS = {"kitchen": (23, 48), "bedroom": (16, 61), "study": (19, 37)}
BOOKS = {
    "Salt Road": ("Ines Valdorf", 412, 2),
    "Winter Orchard": ("Daniel Okonjo", 288, 1),
    "Paper Moons": ("Hana Brisk", 174, 4),
    "Quiet Engines": ("Ruth Calloway", 356, 0),
    "山间来信": ("周岚", 236, 5),
}
LOANS = {
    "L14": "Quiet Engines, overdue",
    "L42": "Winter Orchard, due on Thursday",
    "L63": "Salt Road, due on Saturday",
}
BALANCES = {"checking": 640, "savings": 3150}
BILLS = {"electricity": 82, "water": 29, "internet": 43, "phone": 56, "rent": 1175}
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


def stopped_clock():
    """Inside this, the real `get_time` tells the time at NOW."""
    return patch.object(clock, "datetime", **{"now.side_effect": NOW.astimezone})


def look_up(table, key, what):
    for name, value in table.items():
        if name.lower() in key.lower():
            return value
    raise ToolError(f"No {what} '{key}' was found.")


def find_product(name: str) -> dict:
    """Get a product's price in dollars and how many are in stock."""
    price, stock = look_up(PRODUCTS, name, "product")
    return {"price": price, "in_stock": stock}


def get_order(order_id: str) -> str:
    """Get the items and the status of an order."""
    return look_up(ORDERS, order_id, "order")


def cancel_order(order_id: str) -> str:
    """Cancel an order."""
    if "not shipped" not in get_order(order_id):
        raise ToolError("This order has left the warehouse and cannot be cancelled.")
    return "Cancelled."


def find_person(name: str) -> str:
    """Get a colleague's email address, phone extension and manager."""
    return look_up(PEOPLE, name, "colleague")


def list_meetings(weekday: str) -> list:
    """List the user's meetings on a day, such as Monday."""
    return look_up(MEETINGS, weekday, "day")


def send_email(address: str, text: str) -> str:
    """Send an email to an email address."""
    if not any(f" {address}," in person for person in PEOPLE.values()):
        raise ToolError(f"Unknown address '{address}'.")
    return "Sent."


def read_sensor(room: str) -> dict:
    """Read a room's temperature and humidity. The rooms are kitchen, bedroom and study."""
    celsius, humidity = look_up(ROOMS, room, "sensor in the room")
    return {"celsius": celsius, "humidity_percent": humidity}


def set_heating(room: str, celsius: int) -> str:
    """Set the heating of a room."""
    read_sensor(room)
    if celsius > 28:
        raise ToolError("The highest setting is 28.")
    return "Done."


def switch_light(room: str, on: bool) -> str:
    """Turn a room's light on or off."""
    read_sensor(room)
    return "Done."


def find_book(title: str) -> dict:
    """Get a library book's author, its number of pages and how many copies are on the shelf."""
    author, pages, copies = look_up(BOOKS, title, "book")
    return {"author": author, "pages": pages, "copies_on_shelf": copies}


def get_loan(loan_id: str) -> str:
    """Get the title of the book on a loan, and when it is due."""
    return look_up(LOANS, loan_id, "loan")


def renew_loan(loan_id: str) -> str:
    """Renew a loan."""
    get_loan(loan_id)
    return "Renewed."


def reserve_book(title: str) -> str:
    """Reserve a book for the user."""
    find_book(title)
    return "Reserved."


def get_balance(account: str) -> dict:
    """Get the balance of one of the user's accounts. The accounts are checking and savings."""
    return {"dollars": look_up(BALANCES, account, "account")}


def get_bill(name: str) -> dict:
    """Get the amount of a monthly bill. The bills are electricity, water, internet, phone, rent."""
    return {"dollars_a_month": look_up(BILLS, name, "bill")}


def pay_bill(name: str) -> str:
    """Pay a bill, such as water, from the checking account."""
    if look_up(BILLS, name, "bill") > BALANCES["checking"]:
        raise ToolError("There is not enough money in the checking account to pay this bill.")
    return "Paid."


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
        "default": [get_weather, calculate, clock.get_time],
        "shop": [find_product, get_order, cancel_order, calculate],
        "office": [find_person, list_meetings, send_email],
        "home": [read_sensor, set_heating, switch_light],
        "library": [find_book, get_loan, renew_loan, reserve_book],
        "bank": [get_balance, get_bill, pay_bill, calculate],
        "music": [find_song, get_player, play_song, set_volume],
        "school": [find_student, get_class, add_to_tutoring, calculate],
        "servers": [get_server, get_service, restart_service],
    }.items()
}
