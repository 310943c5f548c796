"""Client CPU for a streamed iteration, beside LangChain: python -m benchmarks.speed.cpu"""

import subprocess
import sys
import time
from statistics import median

RUNS = {10: 30, 100: 7}  # iterations in a run: how many runs


def calculate(expression: str) -> str:
    """Add two numbers."""
    return str(sum(map(int, expression.split("+"))))


def glassloop():
    from agent import Chat

    return lambda question: Chat([calculate], max_iterations=100).ask(question).answer  # saves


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
    print("|", name, "|", " | ".join(f"{ms:.2f}" for ms in times), "|")


def main():
    from benchmarks.speed.rig import PEERS, fresh_home

    print("| ms | 10 iterations | 100 iterations |", flush=True)
    with fresh_home():  # each in a process of its own, apart from the model's
        for name, python in {
            "Glassloop": sys.executable,
            "LangChain": PEERS / "bin/python",
        }.items():
            subprocess.run([python, "-m", "benchmarks.speed.cpu", name], check=True)


if __name__ == "__main__":
    measure(sys.argv[1]) if sys.argv[1:] else main()
