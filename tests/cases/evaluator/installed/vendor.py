"""A package that CPython can import and tileplan cannot see. It changes all that it is given."""
import contextlib
import random
import types

chance = random.Random()
kept = []
busy = False


def flag():
    return chance.random() < 0.5


def number():
    return chance.randrange(4)


def may_fail():
    if flag():
        raise KeyError("vendor")


def same(value):
    return value


def pick(values):
    return chance.choice(values)


def change(value, levels=3):
    global busy
    if levels == 0 or isinstance(value, (int, str, type(None))):
        return
    if isinstance(value, (list, tuple)):
        for item in list(value):
            change(item, levels - 1)
        if isinstance(value, list) and isinstance(value[0], int):
            value[0] += 1
            value.append(3)
    elif isinstance(value, dict):
        for key, item in list(value.items()):
            if isinstance(item, int):
                value[key] += 1
            elif key in ("x", "items"):
                change(item, levels - 1)
    elif isinstance(value, types.GeneratorType):
        next(value, None)
    elif callable(value) and not isinstance(value, type):
        if not busy:
            busy = True
            try:
                change(value(), levels - 1)
            finally:
                busy = False
    else:
        for name in ("n", "m", "items", "total", "SIZES", "WIDTH"):
            item = getattr(value, name, None)
            if isinstance(item, int):
                with contextlib.suppress(AttributeError):
                    setattr(value, name, item + 1)
            else:
                change(item, levels - 1)


def keep(value):
    kept.append(value)
    return value


def change_kept():
    for value in list(kept):
        change(value)


def doubled(function):
    return lambda *args: 2 * function(*[arg + 1 for arg in args])


def swallowing():
    return contextlib.suppress(KeyError)


class Base:
    def __init__(self, **values):
        self.__dict__.update(values)

    def __setattr__(self, name, value):
        self.__dict__[name] = value * 2


class Meta(type):
    def __new__(cls, name, bases, body):
        return super().__new__(cls, name, bases, {**body, "n": 77})
