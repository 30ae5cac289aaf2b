package com.example.expenses;

/** The process variables that several classes share. */
final class Names {
    static final String AMOUNT = "amount";
    static final String CURRENCY = "currency";
    static final String EUROS = "euros";

    private Names() {}
}
