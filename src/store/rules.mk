NEEDS += sqlite3:libsqlite3-dev libpq:libpq-dev zlib:zlib1g-dev
