"""The view that most questions about balance start from."""

from persistence.projector.definition import View

PLAYS = View(
    "plays",
    "Each hero in each match, with all that it can be cut by.",
    """
    SELECT p.match_id, p.hero_id, p.player_id,
        substr(m.started_at, 1, 10) AS day, m.mode, m.content_version, m.party_size, m.practice,
        h.bot, CASE WHEN h.staff_xp > 0 THEN 1 ELSE 0 END AS granted,
        coalesce(p.advanced_class, p.class) AS played_as, p.tier, p.level,
        m.outcome, CASE m.outcome WHEN 'victory' THEN 1 WHEN 'defeat' THEN 0 END AS won,
        m.duration_ms,
        p.enemy_damage + coalesce((
            SELECT CAST(sum(damage) AS BIGINT) FROM boss_damage AS b
            WHERE b.match_id = p.match_id AND b.hero_id = p.hero_id
        ), 0) AS damage_dealt,
        p.damage_taken, p.healing, p.kills, p.deaths, p.xp
    FROM match_players AS p
    JOIN matches AS m ON m.match_id = p.match_id
    JOIN heroes AS h ON h.hero_id = p.hero_id
    """,
)
