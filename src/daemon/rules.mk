NEEDS += libsystemd:libsystemd-dev
