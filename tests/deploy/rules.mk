# The scripts here try each way of deploying; .ci/steps/60-operations.sh runs them.

# For the test of TLS.
TEST_NEEDS += bin/openssl:openssl bin/curl:curl
