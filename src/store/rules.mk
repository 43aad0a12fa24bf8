NEEDS += sqlite3:libsqlite3-dev zlib:zlib1g-dev
