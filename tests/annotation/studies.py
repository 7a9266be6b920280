"""A small shop whose right answers are known, and studies of it."""

from random import Random

from goeswith.annotation.creation import Sample, create_study
from goeswith.annotation.labels import Label
from goeswith.annotation.settings import Settings
from goeswith.annotation.study import Study
from goeswith.annotation.tasks import Pool, new_ticket
from goeswith.annotation.verdicts import label_honeypot
from tests.shops import make_shop

THEMES = {
    "making tea": ["Teapot", "Tea strainer", "Tea cosy", "Milk jug", "Sugar bowl"],
    "planting seeds": ["Trowel", "Seed tray", "Watering can", "Plant labels", "Compost"],
    "fixing a bicycle": ["Tyre lever", "Inner tube", "Bicycle pump", "Chain oil", "Spanner"],
    "writing letters": ["Fountain pen", "Blue ink", "Envelopes", "Note paper", "Stamps"],
}
TITLES = {
    f"0{t}{n}": title for t, titles in enumerate(THEMES.values()) for n, title in enumerate(titles)
}
THEME_OF = {title: theme for theme, titles in THEMES.items() for title in titles}


def baskets(count=200):
    random = Random(0)
    return [random.sample(list(TITLES), 1 + n % 12) for n in range(count)]


def themed_shop(**columns):
    categories = [f"Home > {THEME_OF[title]}" for title in TITLES.values()]
    customers = [f"shopper{n % 70}@example.com" if n % 4 else None for n in range(200)]
    return make_shop(TITLES, baskets(), customers, range(200), categories=categories, **columns)


def right_answer(items):
    groups = {t: tuple(i for i in items if THEME_OF[TITLES[i]] == t) for t in THEMES}
    return [Label(members, theme) for theme, members in groups.items() if len(members) > 1]


def wrong_answer(items):
    return [] if right_answer(items) else [Label(tuple(items), "anything")]


class Scene:
    """A study of the themed shop, with a clock that moves only when told."""

    def __init__(self, folder, sessions=8, first_batch=8, honeypots=4, labelled=True, **settings):
        sample = Sample(sessions=sessions, first_batch=first_batch, honeypots=honeypots)
        create_study(folder, themed_shop(), sample, Settings.new(**settings))
        self.study, self.now = Study(folder), 0.0
        self.pool = Pool(self.study, clock=lambda: self.now, random=Random(0))
        for honeypot in self.study.sessions("honeypot") if labelled else ():
            label_honeypot(self.study, honeypot.id, right_answer(honeypot.items))

    def start(self, worker):
        return self.pool.start(new_ticket(), worker, {})

    def finish(self, task, seconds=200, answer=right_answer):
        for position, question in enumerate(task.questions):
            self.now += seconds / len(task.questions)
            assert self.pool.answer(task, position, answer(question.items))
        return self.pool.find(task.ticket)

    def work(self, worker, **how):
        return self.finish(self.start(worker), **how)

    def complete(self):
        for worker in ("first", "second", "third"):
            while task := self.start(worker):
                self.finish(task)

    def ordinary(self, task):
        """The task's sessions, without its honeypot."""
        honeypots = {session.items for session in self.study.sessions("honeypot")}
        return {question.items for question in task.questions} - honeypots
