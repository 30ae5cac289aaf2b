package com.example.expenses;

import java.util.Map;
import org.camunda.bpm.engine.delegate.DelegateExecution;
import org.camunda.bpm.engine.delegate.JavaDelegate;
import org.springframework.stereotype.Component;

@Component
public class ConvertCurrency implements JavaDelegate {
    private static final Map<String, Double> RATES = Map.of("EUR", 1.0, "USD", 0.9);

    @Override
    public void execute(DelegateExecution execution) {
        double amount = (Double) execution.getVariable(Names.AMOUNT);
        String currency = (String) execution.getVariable(Names.CURRENCY);
        execution.setVariable(Names.EUROS, amount * RATES.get(currency));
    }
}
