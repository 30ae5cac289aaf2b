package com.example.expenses;

import org.camunda.bpm.engine.delegate.DelegateExecution;
import org.camunda.bpm.engine.delegate.JavaDelegate;

public class PayRefund implements JavaDelegate {
    @Override
    public void execute(DelegateExecution execution) {
        double euros = (Double) execution.getVariable(Names.EUROS);
        // Fault: the process is started with "accountNumber".
        String account = (String) execution.getVariable("acountNumber");
        // Fault: only a reviewed claim has a cost centre.
        String costCentre = (String) execution.getVariable("costCentre");
        System.out.printf("%.2f to %s from %s%n", euros, account.trim(), costCentre.trim());
    }
}
