"""Run the tasks on the built-in model: python -m benchmarks.tasks.run --help (Linux only)."""

import argparse
import os
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import mean

from agent.models import builtin
from agent.models.builtin import server
from benchmarks.tasks import held_out, toolsets
from benchmarks.tasks.agents import AGENTS
from benchmarks.tasks.checker import fault
from benchmarks.tasks.results import load, save
from benchmarks.tasks.task_list import TUNING

TOOLSETS = toolsets.TOOLSETS | held_out.TOOLSETS
BY_NAME = {task.name: task for task in TUNING + held_out.HELD_OUT}
GROUPS = {
    "all": list(BY_NAME),
    "tuning": [task.name for task in TUNING],
    "held-out": [task.name for task in held_out.HELD_OUT],
    "quick": [task.name for task in TUNING if task.toolset == "default"][::3],
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*", default=["all"], help=f"names, or {list(GROUPS)}")
    parser.add_argument("--agents", nargs="+", choices=AGENTS, default=list(AGENTS))
    parser.add_argument("--model", default=builtin.DEFAULT_MODEL)
    parser.add_argument("--save", type=Path, help="add runs to this file, and skip those it has")
    args = parser.parse_args()
    names = [name for word in args.tasks for name in GROUPS.get(word, [word])]
    if unknown := set(names) - set(BY_NAME):
        parser.error(f"no such tasks: {unknown}")

    runs = load(args.save)
    done = {(run["agent"], run["task"]) for run in runs}
    wanted = [(agent, name) for agent in args.agents for name in names]
    for run in run_tasks([pair for pair in wanted if pair not in done], args.model):
        runs.append(run)
        print(
            f"{run['agent']:11}{run['task']:18}{run['seconds']:6.1f} s  {verdict(run) or 'right'}"
        )
        save(args.save, run)
    summarise([run for run in runs if (run["agent"], run["task"]) in wanted])


def run_tasks(pairs, model):
    """Each tool set in turn, under each agent in turn, on one server with a warm prompt."""
    with toolsets.stopped_clock(), ExitStack() as stack:
        agents = {name: stack.enter_context(AGENTS[name](model)) for name in dict(pairs)}
        for toolset, tools in TOOLSETS.items():
            for agent, ask in agents.items():
                tasks = [
                    BY_NAME[n] for a, n in pairs if (a, BY_NAME[n].toolset) == (agent, toolset)
                ]
                if tasks:
                    builtin.serve(model, lambda stage, done: None)
                    print(f"{agent:11}{'(warm-up)':18}{measured(ask, tools, [])['seconds']:6.1f} s")
                for task in tasks:
                    questions = [text for text in (task.before, task.question) if text]
                    yield {"agent": agent, "task": task.name} | measured(ask, tools, questions)


def measured(ask, tools, questions):
    began, cpu = time.monotonic(), server_cpu()
    outcome = ask(tools, questions)
    seconds, cpu = time.monotonic() - began, server_cpu() - cpu
    return outcome | {"seconds": round(seconds, 1), "cpu": round(cpu, 1)}


def server_cpu():
    """The server's processor time so far. Other work on the machine inflates it less than time."""
    fields = Path(f"/proc/{server._server.process.pid}/stat").read_text().split()
    return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


def verdict(run):
    return fault(BY_NAME[run["task"]], run["answer"], run["calls"])


def summarise(runs):
    print("\n| Agent | Tasks | Right | Seconds | Server CPU s | Tokens read | Tokens written |")
    print("|---" * 7 + "|")
    for agent in AGENTS:
        for group in ("tuning", "held-out", "all"):
            if rows := [r for r in runs if r["agent"] == agent and r["task"] in GROUPS[group]]:
                right = f"{sum(not verdict(row) for row in rows)} of {len(rows)}"
                keys = ("seconds", "cpu", "read", "written")
                means = [f"{mean(row[key] for row in rows):.1f}" for key in keys]
                print("|", " | ".join([agent, group, right, *means]), "|")


if __name__ == "__main__":
    main()
