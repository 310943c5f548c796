"""Files that are being added as documents, from the chat or from the Knowledge page."""

import re
from functools import partial

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from agent.knowledge import documents
from pages.ui.text import plain
from pages.ui.words import t


def add(files: list[UploadedFile]) -> list[str]:
    """Start reading these files. Returns the names that they get."""
    names = documents.distinct_names([file.name for file in files])
    for name, file in zip(names, files, strict=True):
        documents.add_in_background(name, file.getvalue())
    return names


def follow() -> None:
    busy = not all(job.done for job in documents.jobs())
    st.fragment(_redraw, run_every=0.5 if busy else None)(_milestones())


def _draw_jobs() -> None:
    """How far each file that is being added has come, and what went wrong with any."""
    stages = {
        "read": t("Reading {name}"),
        "index": t("Indexing the words of {name}"),
        "download": t("{name} can be searched by keyword. Downloading the embedding model"),
        "load": t("{name} can be searched by keyword. Loading the embedding model"),
        "embed": t("{name} can be searched by keyword. Indexing its meaning"),
    }
    for job in documents.jobs():
        if not job.done:
            st.progress(job.fraction, stages[job.stage].format(name=plain(job.name)))
        elif job.error or job.warning:
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                if job.error:
                    st.error(plain(_translated(job.error)))
                else:
                    st.warning(f"{t('Added {name}.', name=plain(job.name))} {notice(job.warning)}")
                dismiss = partial(documents.dismiss, job)
                st.button(t("Dismiss"), f"job-{id(job)}", on_click=dismiss, type="tertiary")


def _translated(error: str) -> str:
    name, refused, cause = error.rpartition(" was not added: ")
    return t("{name} was not added: {cause}", name=name, cause=t(cause)) if refused else error


def notice(text: str) -> str:
    """Its fixed sentences are translated; what follows a colon is a detail, and stays."""
    return plain(" ".join(map(t, re.split(r"(?<=[.:]) ", text))))


def _redraw(drawn: int) -> None:
    if _milestones() != drawn:
        st.rerun()  # the list of documents has changed too
    _draw_jobs()


def _milestones() -> int:
    return sum(job.readable.is_set() + job.done for job in documents.jobs())
