"""What all connections share."""

from actors.directory import Directory
from gateway.game.names import NameCache
from gateway.limits import Limits
from gateway.login import Logins, Tokens
from gateway.matchmaker import Matchmaker
from gateway.outbound import CommitFrames


class Services:
    def __init__(self, directory: Directory, secret: str, limits: Limits) -> None:
        self.directory, self.world, self.limits = directory, directory.world, limits
        self.tokens = Tokens(secret, self.world.now_ms)
        self.logins = Logins(self.world, self.tokens, limits.token_s)
        self.names = NameCache(self.world.database)
        self.matchmaker = Matchmaker(directory)
        self.frames = CommitFrames()
