float tenths(int count) { return float(count) / 10.0; }
