"""Well-known cities: their names, regions and time zones, and invented weather for classes."""

import re
import unicodedata
from typing import NamedTuple


class City(NamedTuple):
    name: str
    other_names: str
    zone: str
    sample_degrees: int
    sample_sky: str


CITIES = [
    City("Beijing", "北京, Peking", "Asia/Shanghai", 5, "clear"),
    City("Shanghai", "上海", "Asia/Shanghai", 12, "overcast"),
    City("Guangzhou", "广州, 廣州", "Asia/Shanghai", 22, "rain showers"),
    City("Shenzhen", "深圳", "Asia/Shanghai", 23, "partly cloudy"),
    City("Hangzhou", "杭州", "Asia/Shanghai", 11, "light rain"),
    City("Chengdu", "成都", "Asia/Shanghai", 10, "fog"),
    City("Wuhan", "武汉, 武漢", "Asia/Shanghai", 9, "overcast"),
    City("Xi'an", "西安", "Asia/Shanghai", 6, "partly cloudy"),
    City("Harbin", "哈尔滨, 哈爾濱", "Asia/Shanghai", -15, "snow"),
    City("Hong Kong", "香港", "Asia/Hong_Kong", 24, "partly cloudy"),
    City("Taipei", "台北, 臺北", "Asia/Taipei", 20, "light rain"),
    City("Tokyo", "东京, 東京", "Asia/Tokyo", 14, "partly cloudy"),
    City("Osaka", "大阪", "Asia/Tokyo", 15, "clear"),
    City("Seoul", "首尔, 首爾", "Asia/Seoul", 3, "clear"),
    City("Singapore", "新加坡", "Asia/Singapore", 30, "thunderstorm"),
    City("Bangkok", "曼谷", "Asia/Bangkok", 33, "clear"),
    City("Delhi", "德里, 新德里, New Delhi", "Asia/Kolkata", 32, "clear"),
    City("Mumbai", "孟买, Bombay", "Asia/Kolkata", 31, "partly cloudy"),
    City("Bengaluru", "班加罗尔, Bangalore", "Asia/Kolkata", 27, "partly cloudy"),
    City("Dubai", "迪拜", "Asia/Dubai", 35, "clear"),
    City("Moscow", "莫斯科", "Europe/Moscow", -6, "snow"),
    City("Berlin", "柏林", "Europe/Berlin", 7, "overcast"),
    City("Paris", "巴黎", "Europe/Paris", 13, "overcast"),
    City("Rome", "罗马", "Europe/Rome", 17, "clear"),
    City("Madrid", "马德里", "Europe/Madrid", 19, "clear"),
    City("London", "伦敦, 倫敦", "Europe/London", 9, "light rain"),
    City("Cairo", "开罗", "Africa/Cairo", 28, "clear"),
    City("Nairobi", "内罗毕", "Africa/Nairobi", 25, "partly cloudy"),
    City("New York", "纽约, 紐約, NYC", "America/New_York", 18, "partly cloudy"),
    City("Washington", "华盛顿, Washington DC", "America/New_York", 19, "clear"),
    City("Boston", "波士顿", "America/New_York", 11, "overcast"),
    City("Chicago", "芝加哥", "America/Chicago", 4, "overcast"),
    City("Los Angeles", "洛杉矶, LA", "America/Los_Angeles", 24, "clear"),
    City("San Francisco", "旧金山", "America/Los_Angeles", 16, "fog"),
    City("Seattle", "西雅图", "America/Los_Angeles", 10, "rain"),
    City("Toronto", "多伦多", "America/Toronto", 2, "light snow"),
    City("São Paulo", "圣保罗", "America/Sao_Paulo", 26, "rain showers"),
    City("Sydney", "悉尼", "Australia/Sydney", 25, "clear"),
]

CHINA = "China, CN, 中国, 中國"
INDIA = "India, IN, 印度"
JAPAN = "Japan, JP, 日本"
UK = "United Kingdom, UK, Great Britain, Britain, GB, 英国"
USA = "United States, United States of America, US, USA, 美国"

# What may follow a city's name. Anything else means a namesake, such as Paris, Texas.
REGIONS = {
    "Beijing": CHINA,
    "Shanghai": CHINA,
    "Guangzhou": f"Guangdong, 广东, {CHINA}",
    "Shenzhen": f"Guangdong, 广东, {CHINA}",
    "Hangzhou": f"Zhejiang, 浙江, {CHINA}",
    "Chengdu": f"Sichuan, 四川, {CHINA}",
    "Wuhan": f"Hubei, 湖北, {CHINA}",
    "Xi'an": f"Shaanxi, 陕西, {CHINA}",
    "Harbin": f"Heilongjiang, 黑龙江, {CHINA}",
    "Hong Kong": f"HK, {CHINA}",
    "Taipei": "Taiwan, TW, 台湾, 台灣",
    "Tokyo": JAPAN,
    "Osaka": JAPAN,
    "Seoul": "South Korea, Korea, KR, 韩国",
    "Singapore": "SG",
    "Bangkok": "Thailand, TH, 泰国",
    "Delhi": INDIA,
    "Mumbai": f"Maharashtra, {INDIA}",
    "Bengaluru": f"Karnataka, {INDIA}",
    "Dubai": "United Arab Emirates, UAE, AE, 阿联酋",
    "Moscow": "Russia, RU, 俄罗斯",
    "Berlin": "Germany, DE, 德国",
    "Paris": "Île-de-France, France, FR, 法国",
    "Rome": "Lazio, Italy, IT, 意大利",
    "Madrid": "Spain, ES, 西班牙",
    "London": f"England, {UK}",
    "Cairo": "Egypt, EG, 埃及",
    "Nairobi": "Kenya, KE, 肯尼亚",
    "New York": f"NY, {USA}",
    "Washington": f"District of Columbia, DC, {USA}",
    "Boston": f"Massachusetts, MA, {USA}",
    "Chicago": f"Illinois, IL, {USA}",
    "Los Angeles": f"California, CA, {USA}",
    "San Francisco": f"California, CA, {USA}",
    "Seattle": f"Washington, WA, {USA}",
    "Toronto": "Ontario, ON, Canada, CA, 加拿大",
    "São Paulo": "SP, Brazil, BR, 巴西",
    "Sydney": "New South Wales, NSW, Australia, AU, 澳大利亚",
}


def plain(name: str) -> str:
    """A name without its case, accents, spacing or the word "city", for comparing."""
    letters = re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name).casefold())
    return letters.removesuffix("市").removesuffix("city")


def split_place(place: str) -> tuple[str, str]:
    """The name, and what narrows it down: the two halves of `Paris, France`."""
    name, _, region = unicodedata.normalize("NFKC", place).partition(",")
    return name.strip(), region.strip()


def is_in(city: City, region: str) -> bool:
    """Whether every part of a region, such as `Illinois, USA`, fits the city."""
    known = f"{city.name}, {city.other_names}, {REGIONS[city.name]}".split(",")
    return {plain(part) for part in region.split(",")} <= {"", *map(plain, known)}


BY_NAME = {plain(n): city for city in CITIES for n in (city.name, *city.other_names.split(","))}
