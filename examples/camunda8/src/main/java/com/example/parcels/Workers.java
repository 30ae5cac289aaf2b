package com.example.parcels;

import io.camunda.zeebe.spring.client.annotation.JobWorker;
import io.camunda.zeebe.spring.client.annotation.Variable;
import java.util.Map;
import java.util.UUID;
import org.springframework.stereotype.Component;

@Component
public class Workers {
    @JobWorker(type = "book-pickup")
    public Map<String, Object> bookPickup(@Variable String carrier, @Variable double weight) {
        return Map.of("price", 4 + weight, "trackingCode", carrier + "-" + UUID.randomUUID());
    }

    // Fault: "Book pickup" has an output mapping, so the tracking code that it does not map is dropped.
    @JobWorker
    public void notifyRecipient(@Variable String recipient, @Variable String trackingCode, @Variable double shippingCost) {
        System.out.printf("%s: parcel %s, %.2f%n", recipient, trackingCode.trim(), shippingCost);
    }
}
