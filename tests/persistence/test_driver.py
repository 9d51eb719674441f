import pytest

from persistence.db import driver


@pytest.mark.parametrize("count", [0, 1, 2 * driver.ROWS_PER_QUERY + 1])
def test_a_query_takes_any_number_of_rows(database, count):
    rows = [(f"stream {number}", number) for number in range(count)]
    with database.reading() as connection:
        found = driver.execute_for(connection, "SELECT * FROM ({values}) AS given", rows)
        assert sorted(found) == sorted(rows)
