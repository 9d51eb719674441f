"""The app of the golden stores in `features/`. Those stores hold its events, so it only grows."""

from msgspec.structs import replace

from sagwan import App, Command, Event, Feature, Letter, Name, Personal, Restored, Text, Value


class Account(Value):
    gold: int = 0
    name: Personal = ""
    due_at: int | None = None


class Opened(Event):
    name: Personal
    due_at: int


class Paid(Event):
    gold: int


class Open(Command):
    name: Name


class Give(Command):
    to: str


class Reset(Command):
    pass


class Pay(Letter):
    pass


bank = Feature("bank", state=Account, owner="player")
bank.event(Opened)(lambda state, event: Account(10, event.name, event.due_at))
bank.event(Paid)(lambda state, event: replace(state, gold=state.gold + event.gold))
bank.command(Open)(lambda state, command, context: [Opened(command.name, 2**42)])
bank.command(Give)(lambda state, command, context: [Paid(-1), bank.send(command.to, Pay())])
bank.command(Reset)(lambda state, command, context: [Restored.to(replace(state, gold=10))])
bank.letter(Pay)(lambda *_: [Paid(1)])
bank.bounce(Pay)(lambda *_: [Paid(1)])
bank.timer(lambda state: state.due_at)(lambda *_: [Restored.to(Account())])

richest = bank.leaderboard("richest", Text("Richest", "부자"))
bank.reaction(Opened)(
    lambda state, event, at: [richest.post(at.id, state.gold, at=at.now, name=event.name)]
)

app = App(bank)
