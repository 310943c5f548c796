"""Client CPU for a streamed iteration, beside LangChain: python -m benchmarks.speed.cpu"""

import subprocess
import sys
import time
from statistics import median

RUNS = {10: 20, 100: 3}  # iterations in a run: how many runs


def calculate(expression: str) -> str:
    """Add two numbers."""
    return str(sum(map(int, expression.split("+"))))


def glassloop():
    from agent import Chat
    from agent.tool import make_tool

    tools = [make_tool(calculate)]
    return lambda question: Chat(tools, max_iterations=100).ask(question).answer  # saves


def langchain():
    from langchain.agents import create_agent
    from langchain_openai import ChatOpenAI

    agent = create_agent(ChatOpenAI(model="instant", streaming=True), [calculate])

    def ask(question):
        state = agent.invoke({"messages": [("user", question)]}, {"recursion_limit": 500})
        return state["messages"][-1].content

    return ask


def milliseconds(ask, iterations):
    began = time.process_time()
    assert ask(f"loop {iterations}") == f"Finished loop {iterations}."
    return (time.process_time() - began) * 1000 / iterations


def measure(name):
    ask = {"Glassloop": glassloop, "LangChain": langchain}[name]()
    milliseconds(ask, 10)  # imports
    times = [median(milliseconds(ask, size) for _ in range(runs)) for size, runs in RUNS.items()]
    print(*times)


def main():
    from benchmarks.speed.rig import PEERS, fresh_home

    pythons = {"Glassloop": sys.executable, "LangChain": PEERS / "bin/python"}
    rounds = {name: [] for name in pythons}
    with fresh_home():
        for name in [*pythons] * 5:  # in turns, so that a busy moment hits both
            printed = subprocess.check_output([pythons[name], "-m", "benchmarks.speed.cpu", name])
            rounds[name].append(map(float, printed.split()))
    print("| ms | 10 iterations | 100 iterations |")
    for name, times in rounds.items():
        print("|", name, "|", *(f"{median(column):.2f} |" for column in zip(*times, strict=True)))


if __name__ == "__main__":
    measure(sys.argv[1]) if sys.argv[1:] else main()
