"""The same agent in Chainlit: a plain loop, a step for each call, no streaming and no saving."""

import json

import chainlit as cl
from openai import AsyncOpenAI

client = AsyncOpenAI()
RESULTS = {"get_weather": "Beijing: 5 °C, clear", "calculate": "8"}
TOOLS = [{"type": "function", "function": {"name": name}} for name in RESULTS]


@cl.on_chat_start
def start():
    cl.user_session.set("messages", [])


@cl.on_message
async def answer(question):
    messages = cl.user_session.get("messages")
    messages.append({"role": "user", "content": question.content})
    while True:
        reply = await client.chat.completions.create(
            model="instant", messages=messages, tools=TOOLS
        )
        message = reply.choices[0].message
        messages.append(message.model_dump(exclude_none=True))
        if not message.tool_calls:
            return await cl.Message(message.content).send()
        for call in message.tool_calls:
            async with cl.Step(call.function.name, "tool") as step:
                step.input = json.loads(call.function.arguments)
                step.output = RESULTS[call.function.name]
            messages.append({"role": "tool", "tool_call_id": call.id, "content": step.output})
