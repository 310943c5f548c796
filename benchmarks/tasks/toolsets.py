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


TOOLSETS = {
    name: [make_tool(function) for function in functions]
    for name, functions in {
        "default": [get_weather, calculate, clock.get_time],
        "shop": [find_product, get_order, cancel_order, calculate],
        "office": [find_person, list_meetings, send_email],
        "home": [read_sensor, set_heating, switch_light],
        "library": [find_book, get_loan, renew_loan, reserve_book],
        "bank": [get_balance, get_bill, pay_bill, calculate],
    }.items()
}
