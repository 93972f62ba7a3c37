PRAGMA secure_delete = ON;  -- an expired query leaves no trace in the file

CREATE TABLE IF NOT EXISTS readings (
    at INTEGER PRIMARY KEY, documents INTEGER, queued INTEGER, failed INTEGER, store_bytes INTEGER
);

CREATE TABLE IF NOT EXISTS latencies (
    day TEXT, milliseconds INTEGER, searches INTEGER, PRIMARY KEY (day, milliseconds)
) WITHOUT ROWID;

-- Counts by the day: nothing tells who asked, or at what time, or in which order.
CREATE TABLE IF NOT EXISTS daily_queries (
    day TEXT, query TEXT, searches INTEGER, results INTEGER, PRIMARY KEY (day, query)
) WITHOUT ROWID;

-- The sums of the above, kept by triggers so that the top of a long log is read from an index.
CREATE TABLE IF NOT EXISTS queries (query TEXT PRIMARY KEY, searches INTEGER, results INTEGER) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS commonest ON queries (searches);
CREATE INDEX IF NOT EXISTS fruitless ON queries (searches) WHERE results = 0;

CREATE TRIGGER IF NOT EXISTS first_of_day AFTER INSERT ON daily_queries BEGIN
    INSERT INTO queries VALUES (new.query, new.searches, new.results)
    ON CONFLICT (query) DO UPDATE SET searches = searches + new.searches, results = new.results;
END;

CREATE TRIGGER IF NOT EXISTS asked_again AFTER UPDATE ON daily_queries BEGIN
    UPDATE queries SET searches = searches + new.searches - old.searches, results = new.results
    WHERE query = new.query;
END;

CREATE TRIGGER IF NOT EXISTS expired AFTER DELETE ON daily_queries BEGIN
    UPDATE queries SET searches = searches - old.searches WHERE query = old.query;
    DELETE FROM queries WHERE query = old.query AND searches = 0;
END;
