run/tests/codec/test_cbor: $(BUILD)/gridsweepd
