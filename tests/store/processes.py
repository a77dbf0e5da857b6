"""Run functions in real processes. They are forked, so that their time goes into the work and not into imports."""

import multiprocessing

PATIENCE_SECONDS = 120


def forking():
    return multiprocessing.get_context("fork")


def started(work, *arguments):
    process = forking().Process(target=work, args=arguments, daemon=True)
    process.start()
    return process


def exit_code(process):
    process.join(PATIENCE_SECONDS)
    return process.exitcode


def all_at_once(work, argument_lists):
    """One process for each list of arguments, released together. All must succeed."""
    gate = forking().Barrier(len(argument_lists))

    def wait_then_work(*arguments):
        gate.wait(PATIENCE_SECONDS)
        work(*arguments)

    processes = [started(wait_then_work, *arguments) for arguments in argument_lists]
    assert [exit_code(process) for process in processes] == [0] * len(processes)
