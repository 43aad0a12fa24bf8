NEEDS += gnutls:libgnutls28-dev
