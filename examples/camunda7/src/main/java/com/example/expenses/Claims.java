package com.example.expenses;

import java.util.Map;
import org.camunda.bpm.engine.RuntimeService;
import org.springframework.stereotype.Service;

@Service
public class Claims {
    private final RuntimeService runtimeService;

    public Claims(RuntimeService runtimeService) {
        this.runtimeService = runtimeService;
    }

    public void submit(double amount, String currency, String account) {
        Map<String, Object> variables = Map.of(Names.AMOUNT, amount, Names.CURRENCY, currency, "accountNumber", account);
        runtimeService.startProcessInstanceByKey("expenses", variables);
    }
}
