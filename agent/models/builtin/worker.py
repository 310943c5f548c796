"""The process that holds the model: llama.cpp's own server, on a loopback port.

It reads one line of JSON settings, prints its address, and runs until its standard input
closes. The system closes that pipe when the parent ends, however it ends.
"""

import json
import os
import sys
import threading


def main() -> None:
    settings = json.loads(sys.stdin.readline())
    threading.Thread(target=_end_with_parent).start()
    # Keep the real standard output for the address, and send llama.cpp's chatter to the log.
    parent = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)

    import xllamacpp  # type: ignore[import-untyped]

    params = xllamacpp.CommonParams()
    params.model.path = settings["path"]
    params.model_alias = {settings["name"]}
    params.n_ctx = settings["context"]
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = settings["threads"]
    params.cache_ram_mib = 1024  # prompts of other conversations, kept ready to resume
    params.slot_save_path = settings["prompts"]
    # On a processor, a model's thinking mode would add a minute or so to each iteration.
    params.default_template_kwargs = {"enable_thinking": "false"}
    params.hostnames = ["127.0.0.1"]
    params.api_keys = [settings["key"]]
    params.cors_origins = "https://none.invalid"  # so that no web page may read a reply
    params.cors_credentials = False
    params.ui = params.endpoint_slots = params.warmup = False
    params.verbosity = 1  # errors only: no prompt reaches the log

    try:
        server = xllamacpp.Server(params)
    except RuntimeError:
        os._exit(1)  # llama.cpp has logged the cause
    print(server.listening_address, file=parent, flush=True)
    threading.Event().wait()


def _end_with_parent() -> None:
    sys.stdin.read()
    os._exit(0)


if __name__ == "__main__":
    main()
